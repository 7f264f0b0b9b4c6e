package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_.][\w.-]*)?$`)

// notices joins the licences of Go and of every module that is linked in. It fails
// on a module that has none.
func notices(env []string) ([]byte, error) {
	listed, err := run(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", command)
	if err != nil {
		return nil, err
	}
	root, err := run(env, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	modules := slices.Compact(slices.Sorted(strings.Lines(string(listed))))
	var text bytes.Buffer
	text.WriteString("graphspace includes the following, unchanged. The source of each module is at its path,\nand 'go mod download PATH@VERSION' fetches it.\n")
	for _, line := range append(modules, "The Go standard library\t"+string(root)) {
		name, dir, ok := strings.Cut(strings.TrimSpace(line), "\t")
		if !ok {
			continue
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
			return e.IsDir() || !noticeName.MatchString(e.Name()) || filepath.Ext(e.Name()) == ".go"
		})
		if len(entries) == 0 {
			return nil, fmt.Errorf("found no licence for %s in %s", name, dir)
		}
		for _, entry := range entries {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "\n==== %s: %s ====\n\n%s", name, entry.Name(), data)
		}
	}
	return text.Bytes(), nil
}
