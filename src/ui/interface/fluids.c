// The fluids panel: overrides a fluid object's settings, and shows the equivalent statements.
#include "ui/interface/panels.h"
#include "ui/names.h"

static void append_setting(sp_string *out, const char *keyword, const char *name, double value) {
    if (isnan(value))
        return;
    SP_AUTOFREE char *written = name ? sp_written_name(name) : NULL;
    sp_string_append_format(out, "%s%s%s %.15g;\n", keyword, name ? " " : "", name ? written : "",
                            value);
}

char *sp_overrides_statements(const sp_overrides *overrides, const char *fluid) {
    sp_string out = {0};
    append_setting(sp_string_clear(&out), "TIMESTEP", NULL, overrides->timestep);
    append_setting(&out, "SETRATE", fluid, overrides->rate);
    append_setting(&out, "SETRESTITUTION", fluid, overrides->restitution);
    append_setting(&out, "SETFRICTION", fluid, overrides->friction);
    return out.items;
}

typedef struct fluid_setting {
    const char *name, *unit;
    double low, high;
    bool logarithmic;
} fluid_setting;

static const fluid_setting rate = {"Rate", " /s", 10, 1e6, true};
static const fluid_setting restitution = {"Restitution", "", 0, 1, false};
static const fluid_setting friction = {"Friction", "", 0, 1, false};
static const fluid_setting timestep = {"Step, for every fluid", " s", 0.001, 0.1, true};

static double share_of(const fluid_setting *kind, double value) {
    if (kind->logarithmic)
        return log(fmax(value, kind->low) / kind->low) / log(kind->high / kind->low);
    return (value - kind->low) / (kind->high - kind->low);
}

// Rounds to two digits, so that the statement has exactly the value that was shown.
static double value_at(const fluid_setting *kind, double share) {
    const sp_text digits = kind->logarithmic
                               ? sp_print("%.1e", kind->low * pow(kind->high / kind->low, share))
                               : sp_print("%.2f", sp_mix(kind->low, kind->high, share));
    return strtod(digits.text, NULL);
}

// `tried` is NAN while the setting is as written.
static bool run_setting(sp_ui *ui, sp_rect *rect, const fluid_setting *kind, double written,
                        double *tried) {
    const double value = isnan(*tried) ? written : *tried;
    sp_rect line = sp_inset(sp_cut_top(rect, 22), SP_MARGIN, 0);
    const sp_text number = value < 1 ? sp_print("%.3g", value) : sp_number(value);
    sp_draw_text(ui->canvas, sp_cut_right(&line, 100),
                 isnan(*tried) ? SP_PEN(BODY, TEXT, RIGHT) : SP_PEN(BODY, ACCENT, RIGHT),
                 sp_print("%s%s", number.text, kind->unit).text);
    sp_draw_text(ui->canvas, line, SP_PEN(BODY, SOFT, LEFT), kind->name);
    double share = share_of(kind, value);
    if (!sp_widget_slider(ui, kind->name, sp_inset(sp_cut_top(rect, 22), SP_MARGIN - 4, 0),
                          &share) ||
        value_at(kind, share) == value)
        return false;
    *tried = value_at(kind, share);
    return true;
}

static void run_statements(sp_ui *ui, sp_rect rect, const sp_fluid *fluid) {
    SP_AUTOFREE char *statements = sp_overrides_statements(&ui->overrides, fluid->name);
    rect = sp_inset(rect, SP_MARGIN, 8);
    const sp_rect well = sp_cut_top(&rect, 86);
    sp_draw_fill(ui->canvas, well, SP_ROUNDING, SP_COLOR_WELL);
    sp_draw_paragraph(ui->canvas, sp_inset(well, 8, 8), SP_PEN(SMALL, ACCENT, LEFT), statements);
    sp_rect bar = sp_inset(sp_cut_top(&rect, 40), 0, 6);
    sp_draw_fill(ui->canvas, bar, SP_ROUNDING, SP_COLOR_HOVER);
    if (sp_widget_button(ui, "copy", sp_cut_left(&bar, bar.width / 2),
                         &(sp_button){.label = "Copy"})
            .clicked) {
        ui->clipboard.set(ui->clipboard.context, statements);
        sp_ui_notify(ui, "Copied. Paste them in place of the trace's own%s",
                     isnan(ui->overrides.timestep) ? "" : ", with TIMESTEP first in the file");
    }
    if (sp_widget_button(ui, "reset", bar, &(sp_button){.label = "Reset"}).clicked) {
        ui->overrides.fluid = SP_NO_ID;
        ui->requests |= SP_REQUEST_OVERRIDES;
    }
}

static void run_settings(sp_ui *ui, sp_rect rect, const sp_fluid *fluid) {
    sp_overrides overrides = ui->overrides.fluid == fluid->id
                                 ? ui->overrides
                                 : (sp_overrides){fluid->id, NAN, NAN, NAN, NAN};
    bool changed = run_setting(ui, &rect, &rate, fluid->rate, &overrides.rate);
    changed |= run_setting(ui, &rect, &restitution, fluid->restitution, &overrides.restitution);
    changed |= run_setting(ui, &rect, &friction, fluid->friction, &overrides.friction);
    changed |= run_setting(ui, &rect, &timestep, ui->shown.progress.timestep, &overrides.timestep);
    if (changed) {
        ui->overrides = overrides;
        ui->requests |= SP_REQUEST_OVERRIDES;
    }
    if (ui->overrides.fluid == fluid->id)
        run_statements(ui, rect, fluid);
    else
        sp_widget_explain(ui, rect, "Move a slider to see the trace as if it had been written so.");
}

static const sp_fluid *chosen_fluid(const sp_ui *ui) {
    const sp_frame *frame = ui->shown.frame;
    const sp_fluid *fullest = frame->fluids;
    for (const sp_fluid *fluid = frame->fluids; fluid < frame->fluids + frame->fluid_count;
         fluid++) {
        if (fluid->id == ui->chosen_fluid)
            return fluid;
        fullest = fluid->live > fullest->live ? fluid : fullest;
    }
    return fullest;
}

static void run_choice(sp_ui *ui, sp_rect rect, const sp_fluid *fluid) {
    if (sp_widget_row(ui, "fluid", fluid->id, rect, fluid->id == ui->chosen_fluid).clicked)
        ui->chosen_fluid = fluid->id;
    sp_rect inside = sp_inset(rect, SP_MARGIN, 0);
    sp_draw_text(ui->canvas, sp_cut_right(&inside, 116), SP_PEN(SMALL, FAINT, RIGHT),
                 sp_print("%s particles", sp_number((double)fluid->live).text).text);
    sp_draw_text(ui->canvas, inside, SP_PEN(BODY, TEXT, LEFT), fluid->name);
}

void sp_fluids_run(sp_ui *ui, sp_rect rect) {
    const sp_frame *frame = ui->shown.frame;
    if (frame->fluid_count == 0) {
        sp_widget_explain(ui, rect, "There are no fluid objects at this time.");
        return;
    }
    const sp_fluid *chosen = chosen_fluid(ui);
    ui->chosen_fluid = chosen->id;
    const sp_rect choices = sp_cut_top(&rect, (float)MIN(frame->fluid_count, 5) * SP_ROW);
    const sp_list list = sp_widget_begin_list(ui, "fluids", choices, frame->fluid_count, SP_ROW);
    for (size_t i = list.first; i < list.end; i++)
        run_choice(ui, sp_list_row(&list, i), &frame->fluids[i]);
    sp_widget_end_list();
    sp_cut_top(&rect, 10);
    run_settings(ui, sp_widget_begin_list(ui, "settings", rect, 1, 312).rect, chosen);
    sp_widget_end_list();
}
