package pairlaw

import _ "github.com/graphspace/graphspace/internal/seeded"
