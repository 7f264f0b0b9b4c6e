package cluster

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
)

// assumedMemory stands in on systems that do not say.
const assumedMemory = 8 << 30

// SystemMemory returns the bytes that this process may use: the least of the
// machine's memory and the limits of its control groups.
func SystemMemory() int64 { return systemMemory(os.DirFS("/")) }

func systemMemory(root fs.FS) int64 {
	read := func(name string) string {
		text, _ := fs.ReadFile(root, name) // a file that is missing sets no limit
		return strings.TrimSpace(string(text))
	}
	var least int64
	if _, err := fmt.Sscanf(read("proc/meminfo"), "MemTotal: %d kB", &least); err != nil {
		return assumedMemory
	}
	least <<= 10
	for line := range strings.Lines(read("proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		mount, file := "sys/fs/cgroup", "memory.max"
		if len(fields) != 3 {
			continue
		} else if strings.Contains(fields[1], "memory") { // version 1
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		}
		// Slurm sets the limit on a group above the task's own.
		for group := path.Join(mount, fields[2]); strings.HasPrefix(group, mount); group = path.Dir(group) {
			if limit, err := strconv.ParseInt(read(path.Join(group, file)), 10, 64); err == nil {
				least = min(least, limit)
			}
		}
	}
	return least
}
