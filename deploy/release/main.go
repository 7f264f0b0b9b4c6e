// Command release builds an archive for each platform, and their checksums. Run it
// from the root of the repository: go run ./deploy/release v1.2.3
package main

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const command = "./cmd/graphspace"

var (
	output    = flag.String("o", "dist", "the directory for the archives")
	platforms = flag.String("platforms", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "what to build for")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	version := flag.Arg(0)
	if flag.NArg() != 1 || !regexp.MustCompile(`^v\d+\.\d+\.\d+[\w.+-]*$`).MatchString(version) {
		log.Fatal("usage: go run ./deploy/release [-o DIR] [-platforms LIST] v1.2.3")
	}
	if err := release(version); err != nil {
		log.Fatal(err)
	}
}

func release(version string) error {
	common, err := commonFiles()
	if err = cmp.Or(err, os.MkdirAll(*output, 0o777)); err != nil {
		return err
	}
	var sums strings.Builder
	for platform := range strings.SplitSeq(*platforms, ",") {
		system, architecture, _ := strings.Cut(platform, "/")
		own, err := build(version, system, architecture)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		name, extension, pack := fmt.Sprintf("graphspace-%s-%s-%s", version, system, architecture), ".tar.gz", packTar
		if system == "windows" {
			extension, pack = ".zip", packZip
		}
		archive, err := pack(name, append(own, common...))
		if err = cmp.Or(err, os.WriteFile(filepath.Join(*output, name+extension), archive, 0o666)); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name+extension)
		log.Print(filepath.Join(*output, name+extension))
	}
	return os.WriteFile(filepath.Join(*output, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

// commonFiles returns the manual, the examples, and the shells' completion scripts.
func commonFiles() (files []file, err error) {
	tracked, err := run(nil, "git", "ls-files", "-z", "README.md", "LICENSE", "CHANGELOG.md", "docs", "examples", "proto/*.proto")
	if err != nil {
		return nil, err
	}
	for path := range strings.SplitSeq(strings.TrimSuffix(string(tracked), "\x00"), "\x00") {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file{path, 0o644, data})
	}
	for _, shell := range [][2]string{{"bash", "graphspace.bash"}, {"zsh", "_graphspace"}, {"fish", "graphspace.fish"}, {"powershell", "graphspace.ps1"}} {
		script, err := run(nil, "go", "run", command, "completion", shell[0])
		if err != nil {
			return nil, err
		}
		files = append(files, file{"completions/" + shell[1], 0o644, script})
	}
	return files, nil
}

// build returns the program, and the notices of what is linked into it.
func build(version, system, architecture string) ([]file, error) {
	scratch, err := os.MkdirTemp("", "graphspace-release")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // only scratch
	name, env := "graphspace", []string{"GOOS=" + system, "GOARCH=" + architecture, "CGO_ENABLED=0"}
	if system == "windows" {
		name += ".exe"
	}
	path := filepath.Join(scratch, name)
	if _, err := run(env, "go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", path, command); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := notices(env)
	return []file{{name, 0o755, program}, {"NOTICES.txt", 0o644, text}}, err
}

func run(env []string, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	return cmd.Output()
}
