package option

import "testing"

func TestOnlyOptionsAreRespelled(t *testing.T) {
	for library, command := range map[string]string{
		"`block-count` is 0; use `simple` `no-loops`.":  "--block-count is 0; use --simple --no-loops.",
		"node \"a `b` \\\" --c\" has none (`nodes`)":    "node \"a `b` \\\" --c\" has none (--nodes)",
		"my`x`--y.csv: see `graphspace secret new` -- ": "my`x`--y.csv: see `graphspace secret new` -- ",
	} {
		if Flags(library) != command || Names(command) != library {
			t.Errorf("got %q and %q, not %q and %q", Flags(library), Names(command), command, library)
		}
	}
}
