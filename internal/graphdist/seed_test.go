package graphdist

import _ "github.com/graphspace/graphspace/internal/seeded"
