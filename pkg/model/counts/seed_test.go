package counts_test

import _ "github.com/graphspace/graphspace/internal/seeded"
