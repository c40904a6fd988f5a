package experiment

import (
	"bytes"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/jscop/jscop/internal/files"
	"github.com/jscop/jscop/internal/plaintext"
)

// A Log is a file with a line of JSON for each trial. Since equal times give an equal search,
// a search that finds its trials there goes the same way again, and so resumes.
type Log struct {
	file   *os.File
	trials map[string]Trial
}

type logLine struct {
	Key   string `json:"key"`
	Trial `json:",inline"`
}

const linePrefix = `{"key":`

// OpenLog reads a log, or creates it. It passes over a line that was cut short.
func OpenLog(path string) (*Log, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot open the log %s: %w", path, files.Cause(err))
	}
	l := &Log{file, map[string]Trial{}}
	data, err := io.ReadAll(file)
	number := 0
	for text := range bytes.Lines(plaintext.Decode(data)) {
		var line logLine
		number++
		switch text = bytes.TrimSpace(text); {
		case json.Unmarshal(text, &line) == nil && line.Key != "" && (line.Seconds > 0 || !line.Verdict.Sound()):
			l.trials[line.Key] = line.Trial
		case err == nil && !bytes.HasPrefix([]byte(linePrefix), text[:min(len(text), len(linePrefix))]):
			err = fmt.Errorf("%s:%d: this is not a log of tune's; name another with --log", path, number)
		}
	}
	if err == nil && len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		_, err = file.WriteString("\n")
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return l, nil
}

// Close closes the file.
func (l *Log) Close() error { return l.file.Close() }

// trialKey tells apart the trials of other code, sizes, compilers and machines.
func trialKey(s Setting, model, candidate string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{s.Title(), s.Compiler, model, candidate}))
	return fmt.Sprintf("%x", sum[:12])
}

func (l *Log) add(key string, t Trial) error {
	line, _ := json.Marshal(logLine{key, t}, jsontext.AllowInvalidUTF8(true)) // plain data
	if _, err := l.file.Write(append(line, '\n')); err != nil {
		return fmt.Errorf("cannot write the log %s: %w", l.file.Name(), files.Cause(err))
	}
	return nil
}
