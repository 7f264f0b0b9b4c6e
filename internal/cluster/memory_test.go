package cluster

import (
	"testing"
	"testing/fstest"
)

func TestSystemMemory(t *testing.T) {
	root := fstest.MapFS{
		"proc/meminfo":                                 {Data: []byte("MemTotal:       1000 kB\nMemFree: 1 kB\n")},
		"sys/fs/cgroup/job/memory.max":                 {Data: []byte("5000\n")},
		"sys/fs/cgroup/job/task/memory.max":            {Data: []byte("max\n")},
		"sys/fs/cgroup/memory/memory.limit_in_bytes":   {Data: []byte("9223372036854771712\n")},
		"sys/fs/cgroup/memory/a/memory.limit_in_bytes": {Data: []byte("7000\n")},
	}
	for groups, want := range map[string]int64{"": 1024000, "0::/\n": 1024000, "0::/job/task\n": 5000, "5:cpu:/b\n4:memory:/a\n": 7000} {
		root["proc/self/cgroup"] = &fstest.MapFile{Data: []byte(groups)}
		if got := systemMemory(root); got != want {
			t.Errorf("in the groups %q: %d bytes, want %d", groups, got, want)
		}
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]Size{
		"1000": 1000, "2k": 2 << 10, "512Mi": 512 << 20, "1.5GiB": 3 << 29, "16 GB": 16 << 30, "1T": 1 << 40,
		"": 0, "0": 0, "-1G": 0, "G": 0, "NaN": 0, "1e30": 0, "1X": 0,
	} {
		var got Size
		if err := got.Set(text); got != want || (err == nil) != (want != 0) {
			t.Errorf("%q gave %d, %v", text, got, err)
		}
	}
}
