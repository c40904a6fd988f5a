package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/jscop/jscop/internal/clang/clangtest"
)

var update = flag.Bool("update", false, "rewrite the expected files inside scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"jscop": main, "jscop-cc": main, "jscop-c++": main})
}

// TestScripts runs testdata/script/*.txtar. In a script, $TESTDATA is the repository's testdata
// directory, and "status N PROGRAM ARGS..." runs a program that must end with exit status N.
// "need PROGRAM..." skips the script unless they are installed; "need clang" sets $CLANG, "need opt" $OPT.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Values[scriptT{}] = env.T()
			env.Setenv("TESTDATA", testdata)
			env.Setenv("JSCOP_STRICT", "1")
			env.Setenv("JSCOP_CLANG", os.Getenv("JSCOP_CLANG"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "need": need},
	})
}

func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // Exec does not wrap
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

// scriptT lets clangtest skip or fail a script.
type scriptT struct {
	testing.TB
	ts *testscript.TestScript
}

func (scriptT) Helper()             {}
func (s scriptT) Fatal(args ...any) { s.ts.Fatalf("%s", fmt.Sprint(args...)) }
func (s scriptT) Skip(args ...any)  { s.ts.Value(scriptT{}).(testscript.T).Skip(args...) }

func need(ts *testscript.TestScript, _ bool, programs []string) {
	t := scriptT{ts: ts}
	for _, program := range programs {
		switch program {
		case "clang":
			ts.Setenv("CLANG", clangtest.Find(t))
		case "opt":
			ts.Setenv("OPT", clangtest.Tool(t, "opt"))
		default:
			if _, err := exec.LookPath(program); err != nil {
				clangtest.Lacks(t, err.Error())
			}
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, c := range commands {
		if c.summary == "" || c.group == "" || len(c.examples) == 0 {
			t.Errorf("%s lacks a summary, a group or an example", c.name)
		}
	}
}
