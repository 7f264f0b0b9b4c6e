package dynamic

import _ "github.com/graphspace/graphspace/pkg/internal/seeded"
