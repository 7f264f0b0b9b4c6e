package dynamic

import _ "github.com/graphspace/graphspace/internal/seeded"
