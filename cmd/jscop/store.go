package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscop/jscop/pipeline"
)

// A store is a directory of JSCoP files for a whole project. Each source file has a folder in it.
// The zero value is an empty one.
type store struct{ dir, postfix string }

// folder is the source's path, seen from beside the store: schedules/src/a.c for src/a.c.
// It is the same from every build directory, and wherever the project is checked out.
func (s store) folder(source string) string {
	if source == "-" {
		source = "stdin"
	}
	dir, source := resolved(s.dir), filepath.Join(resolved(filepath.Dir(source)), filepath.Base(source))
	if inside, err := filepath.Rel(dir, source); err == nil && filepath.IsLocal(inside) {
		return filepath.Join(s.dir, inside+".scops") // the source itself has the plain name
	}
	beside, err := filepath.Rel(filepath.Dir(dir), source)
	if err != nil {
		beside = strings.ReplaceAll(source, ":", "") // on another drive
	}
	steps := strings.Split(beside, string(filepath.Separator))
	for i := 0; steps[i] == ".."; i++ {
		steps[i] = "+up"
	}
	return filepath.Join(s.dir, filepath.Join(steps...))
}

// resolved returns one name for all the ways to spell a path, which need not exist yet.
func resolved(path string) string {
	path, _ = filepath.Abs(path) // fails only without a working directory, which clang reports
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

// read returns the files for a source: those in its folder, then those that "jscop export" left at the top.
func (s store) read(source string) ([]pipeline.File, error) {
	if s.dir == "" {
		return nil, nil
	}
	var all []pipeline.File
	for _, dir := range []string{s.folder(source), s.dir} {
		imports, err := readImports(dir, s.postfix)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, f := range imports {
			f.Shared = dir == s.dir
			all = append(all, f)
		}
	}
	return all, nil
}

// inputs lists what a source's object depends on: its files, and the directory in which a new one would show.
func (s store) inputs(source string) []string {
	var paths []string
	imports, _ := s.read(source) // the compilation has read them already
	for _, f := range imports {
		paths = append(paths, f.Path)
	}
	dir := s.folder(source)
	for _, err := os.Stat(dir); err != nil && dir != filepath.Clean(s.dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	for _, dir := range slices.Compact([]string{dir, filepath.Clean(s.dir)}) {
		// The build itself changes the working directory, and would never be up to date.
		if _, err := os.Stat(dir); err == nil && resolved(dir) != resolved(".") {
			paths = append(paths, dir)
		}
	}
	return paths
}

// all yields the path and contents of every file in the store.
func (s store) all() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		if s.dir == "" {
			return
		}
		// A file that cannot be read is reported by the compilation that needs it.
		_ = fs.WalkDir(os.DirFS(s.dir), ".", func(path string, _ fs.DirEntry, _ error) error {
			if strings.HasSuffix(path, pipeline.Suffix(s.postfix)) {
				if data, err := os.ReadFile(filepath.Join(s.dir, path)); err == nil && !yield(path, data) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}

func (s store) hasParallelLoops() bool {
	for _, data := range s.all() {
		if bytes.Contains(data, []byte(`"parallel"`)) {
			return true
		}
	}
	return false
}

// informCache adds to preprocessed text what else decides the object. That text and the
// command line are all that a compiler cache such as ccache sees.
//
// The line marker names a file that does not exist. That also keeps ccache from
// skipping the preprocessor next time, which would hide a change from it.
func (d *driver) informCache(compiler string, args []string) error {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(flags, arg) })
	}
	underCache := os.Getenv("CCACHE_DISABLE") != "" // ccache sets this for the compilers that it runs
	if !has("-E") || has("-P", "-dM", "-M", "-MM", "-###") || !underCache && d.store.dir == "" {
		return nil
	}
	digest := sha256.New()
	fmt.Fprintln(digest, os.Getenv("JSCOP_FLAGS"), d.options.Extract.Target)
	if info, err := os.Stat(compiler); err == nil {
		fmt.Fprintln(digest, info.Size(), info.ModTime().Unix())
	}
	for path, data := range d.store.all() {
		fmt.Fprintf(digest, "%q %q\n", path, data)
	}
	marker := fmt.Sprintf("# 1 \"jscop-inputs-%x\"\n", digest.Sum(nil)[:16])
	i := slices.Index(args, "-o")
	if i < 0 || i+1 == len(args) || args[i+1] == "-" {
		_, err := fmt.Fprint(d.c.App.Writer, marker)
		return err
	}
	f, err := os.OpenFile(args[i+1], os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.WriteString(marker)
	return errors.Join(err, f.Close())
}
