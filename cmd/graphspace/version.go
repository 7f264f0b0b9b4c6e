package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/graphspace/graphspace/internal/shard"
)

// version is set by a release's build, with -ldflags "-X main.version=v1.2.3".
var version string

// releaseName also gives the version of the algorithms, on which results depend.
func releaseName() string {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(info.Main.Version, built)
	}
	return fmt.Sprintf("%s, algorithms %d", cmp.Or(version, built), shard.Version)
}
