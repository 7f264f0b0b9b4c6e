package main

import (
	"errors"
	"flag"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata; read the diff afterwards")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"graphspace": main}) }

func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"refused": refused},
	})
}

// refused runs graphspace with the arguments, and expects exit status 2 and no result.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	exit, ok := errors.AsType[*exec.ExitError](ts.Exec("graphspace", args...))
	if !ok || exit.ExitCode() != exitUsage || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want exit status %d and nothing on stdout; got %v", exitUsage, exit)
	}
}
