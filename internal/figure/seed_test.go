package figure

import _ "github.com/graphspace/graphspace/internal/seeded"
