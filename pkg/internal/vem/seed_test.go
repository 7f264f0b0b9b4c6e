package vem

import _ "github.com/graphspace/graphspace/pkg/internal/seeded"
