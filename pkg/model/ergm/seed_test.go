package ergm

import _ "github.com/graphspace/graphspace/internal/seeded"
