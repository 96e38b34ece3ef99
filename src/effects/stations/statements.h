// NODE, ROAD, STATION, GO and SERVE.
#pragma once

#include "trace/statement.h"

extern const sp_statement_group sp_station_statements;
