// Package seeded, once imported by a test, gives property tests a fixed seed, so
// that a run can be repeated. The flag -rapid.seed=0 explores fresh cases instead.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // registers the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
