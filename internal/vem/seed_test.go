package vem

import _ "github.com/graphspace/graphspace/internal/seeded"
