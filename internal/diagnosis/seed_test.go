package diagnosis

import _ "github.com/graphspace/graphspace/internal/seeded"
