package main

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/ir"
)

func clangFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "clang", EnvVars: []string{"JSCOP_CLANG"}, Usage: "the compiler's `PATH`", DefaultText: "found on PATH", TakesFile: true,
	}
}

func findClang(c *cli.Context) (string, error) { return clang.Find(c.String("clang")) }

// moduleFlags are for a command that calls readModule.
func moduleFlags() []cli.Flag {
	return []cli.Flag{
		clangFlag(),
		&cli.StringFlag{Name: "cflags", Usage: "clang's `FLAGS` for a C or C++ input, such as \"-march=native -DN=100\""},
	}
}

var sourceExtensions = []string{".c", ".i", ".cc", ".cpp", ".cxx", ".c++", ".C", ".ii", ".bc"}

// readModule reads the first operand: textual IR, or anything that clang can turn into that.
func readModule(c *cli.Context) (*ir.Module, error) {
	path := c.Args().First()
	text, err := readInput(c, path)
	if err != nil {
		return nil, err
	}
	bitcode := bytes.HasPrefix(text, []byte("BC\xc0\xde")) || bytes.HasPrefix(text, []byte("\xde\xc0\x17\x0b"))
	if source := slices.Contains(sourceExtensions, filepath.Ext(path)); source || bitcode {
		compiler, err := findClang(c)
		if err != nil {
			return nil, errors.Join(errors.New(displayName(path)+" is not textual IR, so it needs clang"), err)
		}
		if source {
			text, err = clang.EmitIR(c.Context, compiler, path, clang.Split(c.String("cflags"))...)
		} else {
			text, err = clang.Output(c.Context, text, compiler, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-", "-x", "ir", "-")
		}
		if err != nil {
			return nil, err
		}
	}
	return ir.Parse(displayName(path), text)
}
