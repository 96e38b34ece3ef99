// The ledger's account of each container: what comes in, what is taken out, and what overflows.
#pragma once

#include "effects/deposit/ledger.h"

// Its contents at a time, which the ledger has reached. Any thread.
sp_entry sp_account_at(const sp_ledger *ledger, const sp_vessel *vessel, double time);

// The time until which its volume stays as it is at `time`, as far as the ledger knows.
double sp_account_steady_until(const sp_ledger *ledger, const sp_vessel *vessel, double time);

// Notes that its rates may change now, and gives its entry for now.
sp_entry *sp_account_touch(sp_ledger *ledger, uint32_t vessel);

void sp_account_fill(sp_ledger *ledger, uint32_t vessel, uint32_t filling);
void sp_account_receive(sp_ledger *ledger, const sp_delivery *delivery);

// Touches those whose alarms are due, and works out the rates of all that are touched.
void sp_accounts_settle(sp_ledger *ledger);

// Looks again at what the recording has ahead, once it has grown.
void sp_accounts_review(sp_ledger *ledger);

// What it holds at the reader's clock, for a statement to go by.
double sp_account_now(sp_scene *scene, const sp_vessel *vessel);
