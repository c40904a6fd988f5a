// Package files writes outputs so that a reader never sees half of one.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// ErrDiffers says that a file was left alone because it holds something else.
var ErrDiffers = errors.New("exists with other contents")

// Write replaces the file at path in one step. It follows a symbolic link, and
// writes straight into a device or a pipe, which a rename would destroy.
func Write(path string, data []byte) error {
	write, target := maybe.WriteFile, path
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		write = os.WriteFile
	} else if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if err := write(target, data, 0o666); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

// Create is Write for files that people edit: it creates the directory, leaves an
// equal file untouched, and fails with [ErrDiffers] rather than replace another.
func Create(path string, data []byte, overwrite bool) error {
	switch old, err := os.ReadFile(path); {
	case err == nil && bytes.Equal(old, data):
		return nil
	case err == nil && !overwrite:
		return fmt.Errorf("%s %w", path, ErrDiffers)
	case err != nil && !errors.Is(err, fs.ErrNotExist) && !overwrite:
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return Write(path, data)
}

// TempDir makes a directory for temporary files, and returns its absolute path.
func TempDir() (string, error) {
	dir, err := os.MkdirTemp("", "jscop-")
	if err != nil {
		return "", fmt.Errorf("cannot write temporary files in %s: %w; TMPDIR names another place", os.TempDir(), Cause(err))
	}
	return filepath.Abs(dir)
}

// Cause strips from an error of the file system the operation and the path,
// which may be that of a temporary file.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
