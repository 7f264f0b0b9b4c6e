// Package seeded gives a fixed seed to the property tests that import it, so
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
