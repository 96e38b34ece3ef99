// What a mass touches, and what holds the mass up. A contact is a set of SP_CONTACT_ flags.
#pragma once

#include "effects/paste/body.h"

unsigned sp_mass_contact(const sp_paste_step *step, const sp_grid_member *upper,
                         const sp_grid_member *lower);
unsigned sp_surface_contact(const sp_paste_body *body, const sp_paste_step *step, uint32_t surface,
                            const sp_grid_member *own);
unsigned sp_surfaces_contact(const sp_paste_body *body, const sp_paste_step *step,
                             const sp_grid_member *own);
unsigned sp_sleepers_contact(const sp_paste_body *body, const sp_paste_step *step,
                             const sp_grid_member *own);

// Fills the scratch's first list of slots with the members of a grid that may touch a mass.
void sp_find_touching(const sp_paste_body *body, const sp_paste_step *step,
                      const sp_hash_grid *grid, const sp_grid_member *own);

// Whether a surface or sink may come within `margin` of a page's sleepers.
bool sp_collider_nears_page(const sp_conditions *conditions, const sp_collider *collider,
                            const sp_page *page, sp_vec3 origin, float margin);
