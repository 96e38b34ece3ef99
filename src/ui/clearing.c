#include "ui/clearing.h"

#include "ui/overlay.h"

static const sp_size usual_window = {1280, 720};
static const double least_share = 0.4; // of each side of the picture, however small that is
static const double gap = 8;           // from the site to a bar or a card
static const double label_height = 30, half_label_width = 44;
static const double caption_height = 64, clock_height = 62; // each with its margins

static double tallest_card(const sp_opening *opening, double clock) {
    const size_t classes = opening->stated_classes;
    const double legend = sp_legend_full_height(classes, classes * opening->states);
    return fmax(classes > 0 ? clock + legend : clock, sp_stats_full_height(opening->stats));
}

static sp_clearing inside(sp_size size, double side, double end) {
    return (sp_clearing){size.width - 2 * side, size.height - 2 * end};
}

// The window draws bars and no clock at the desktop's scale, which is taken to give the usual
// window this size. A still has a clock and no bars, at a scale that goes by its size.
sp_clearings sp_clearings_of(const sp_opening *opening, sp_size size) {
    const double window = fmax(1, fmin((double)size.width / usual_window.width,
                                       (double)size.height / usual_window.height));
    const double still = sp_overlay_scale(size);
    const double scale = size.width < SP_LEAST_WIDTH_FOR_CARDS ? still : fmax(window, still);
    const double bottom = SP_TIMELINE_HEIGHT + SP_PLAYBAR_HEIGHT;
    const double end = fmin(fmax(window * (bottom + (opening->has_caption ? caption_height : gap)),
                                 still * (clock_height + SP_MARGIN + gap)),
                            size.height * (1 - least_share) / 2);
    const double cards_end =
        fmax(window * (SP_TOOLBAR_HEIGHT + SP_MARGIN + tallest_card(opening, 0) + label_height),
             still * (SP_MARGIN + tallest_card(opening, clock_height) + label_height));
    const bool has_cards = opening->stated_classes > 0 || opening->stats > 0;
    const double widest = size.width * (1 - least_share) / 2;
    const double edge = fmin(scale * half_label_width, widest);
    const double cards_side = scale * (SP_MARGIN + SP_CARD_WIDTH + 2 * gap);
    return (sp_clearings){inside(size, has_cards ? fmin(cards_side, widest) : edge, end),
                          inside(size, edge, has_cards ? fmax(cards_end, end) : end)};
}
