package jscop

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".jscop")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// edited returns a sample with the first of each old text replaced by the new one after it.
func edited(t testing.TB, name string, pairs ...string) string {
	t.Helper()
	text := sample(t, name)
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("%s has no %q", name, pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

func mustParse(t testing.TB, text string) *File {
	t.Helper()
	file, err := Parse("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func canonical(t testing.TB, text string) string { return string(Marshal(mustParse(t, text).Scop)) }

func TestParseReadsTheModel(t *testing.T) {
	s := mustParse(t, sample(t, "ours")).Scop
	copying, sum := s.Statements[0], s.Statements[1]
	got := []any{
		copying.OriginalSchedule.IsZero(), len(copying.Body), sum.Loops, sum.Accesses[0].Array(), sum.Accesses[2].Kind, *sum.Reduction,
		sum.Body[2].Flags, s.Array("T").Storage, s.Array("T").Sizes[1].String(), s.Target.VectorBits, s.Marks[0].Width, s.Generate.String(),
	}
	want := []any{
		true, 2, []string{"", "it", "j", "i"}, "T", MustWrite, Reduction{"add", 1, 2},
		[]string{"nsw"}, Heap, "n", 256, 8, "[n] -> { : n >= 16 }",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNoWriteOfPollysIsSure(t *testing.T) {
	file := mustParse(t, sample(t, "polly"))
	if write := file.Scop.Statements[0].Accesses[2]; write.Kind != MayWrite || file.KeepsOriginal() {
		t.Errorf("the write has the kind %q; the file keeps originals: %v", write.Kind, file.KeepsOriginal())
	}
	if text := string(Marshal(file.Scop)); strings.Contains(text, `"jscop"`) || strings.Contains(text, `"name": "MemRef_alpha"`) {
		t.Errorf("an unedited file of Polly's gains keys or arrays:\n%s", text)
	}
}

func TestCanonicalTextIsStableAndKeepsUnknownKeys(t *testing.T) {
	text := canonical(t, sample(t, "ours"))
	if diff := cmp.Diff(text, canonical(t, text)); diff != "" {
		t.Error(diff)
	}
	for _, kept := range []string{`"unit": "metres"`, `"hot": true`, `"by": "Zoë", "ticket": 12345678901234567890`, `"comment": "rows of A, summed"`} {
		if !strings.Contains(text, kept) {
			t.Errorf("%s is lost:\n%s", kept, text)
		}
	}
}

func TestSpellingsGiveOneResult(t *testing.T) {
	text := sample(t, "ours")
	sorted := jsontext.Value(text).Clone()
	if err := sorted.Format(jsontext.ReorderRawObjects(true)); err != nil {
		t.Fatal(err)
	}
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	accesses := regexp.MustCompile(`(?m)^( +\{"id": 0.*\n)( +\{"id": 1.*\n)`)
	for name, variant := range map[string]string{
		"CRLF":               strings.ReplaceAll(text, "\n", "\r\n"),
		"byte-order mark":    "\ufeff" + text,
		"UTF-16":             string(wide),
		"tabs":               strings.ReplaceAll(text, "  ", "\t"),
		"other key order":    string(sorted),
		"numbers for sizes":  strings.ReplaceAll(text, `"64"`, `64`),
		"quoted numbers":     edited(t, "ours", `"width": 8`, `"width": "8"`),
		"escapes":            strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "/", `\/`).Replace(text),
		"no parameter lists": regexp.MustCompile(`\[n\] -> (\{ \w)`).ReplaceAllString(text, "$1"),
		"other access order": accesses.ReplaceAllString(text, "$2$1"),
		"other iterators":    edited(t, "ours", "S0[i, j] -> T[j, i]", "S0[a, b] -> T[b, a]"),
	} {
		if diff := cmp.Diff(canonical(t, text), canonical(t, variant)); diff != "" || variant == text {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for _, test := range []struct{ old, typed, want string }{
		{`summed"`, `summed",`, `f:48:33: JSON allows no trailing comma`},
		{`"v5 = store i32 (v4) #2"`, `"v5 = store i32 (v4) #2",`, `f:41:33: JSON allows no trailing comma`},
		{`"jscop": 1,`, `"jscop": 1, // mine`, `f:2:15: JSON allows no comments`},
		{`"sums.0"`, `“sums.0”`, `f:3:11: JSON strings need straight double quotes`},
		{`"sums.0",`, `"sums.0,`, `f:3:19: a string has no closing quote on its line`},
		{`"sums.0",`, `"sums.0"`, `f:4:3: a comma is missing before this`},
		{`"jscop": 1,`, `"jscop": 1, "jscop": 1,`, `f:2:15: the key "jscop" appears twice`},
		{"summed\"\n}", `summed"`, `the file ends in the middle`},
		{`"jscop": 1`, `"jscop": 2`, `f:2:12: key "jscop": the file has format version 2, and this jscop reads up to version 1`},
		{`"context"`, `"contxt"`, `f:6:3: the key "context" is missing (is "contxt" meant for it?)`},
		{`"[n] -> { : n >= 0 }"`, `3`, `f:6:14: key "context": expected a string, found a number`},
		{`"masks"`, `"mask"`, `f:5:34: key "target": unknown key "mask" (did you mean "masks"?)`},
		{`"width"`, `"lanes"`, `f:47:45: mark 0: unknown key "lanes"`},
		{`"vector", "loop"`, `"vectr", "loop"`, `found "vectr" (did you mean "vector"?)`},
		{`"width": 8`, `"width": 8.5`, `mark 0, key "width": expected a whole number from 0 to 1024, found 8.5`},
		{`"width": 8`, `"width": 0`, `mark 0, key "width": a vector needs at least one lane`},
		{`"{ S0[i, j] }"`, `"{ S9[i, j] }"`, `mark 0, key "instances": there is no statement "S9"`},
		{`"loop": "i", "width": 8, "instances": "{ S0[i, j] }"`, `"loop": "k", "width": 8`, `no schedule has a loop named "k"`},
		{`["64", "n"]`, `[0, "n"]`, `f:13:29: array T, key "sizes": a size must be positive, not 0`},
		{`["64", "n"]`, `["64", "n*n"]`, `f:13:38: array T, key "sizes": `},
		{`"name": "sum"`, `"name": "A"`, `array A: an earlier array has the same name`},
		{`floor(i/8)`, `floor(i/n)`, `f:28:`},
		{`floor(i/8)`, `floor(q/8)`, `f:28:56: statement S0, key "schedule": `},
		{`"[n] -> { S0[i, j] -> [1,`, `"[] -> { S0[i, j] -> [2n,`, `f:28:42: statement S0, key "schedule": this parameter is not in the list`},
		{`Copy[i, j] -> [0, i, j]`, `Copy[i] -> [0, i]`, `f:19:19: statement Copy, key "schedule": expected a map from Copy[i, j], with 2 iterators`},
		{`-> sum[i] }", "hot"`, `-> summ[i] }", "hot"`, `access 1, key "relation": there is no array "summ" (did you mean "sum"?)`},
		{`-> sum[i] }", "hot"`, `-> sum[i, j] }", "hot"`, `the array sum has 1 dimension, but this access has 2 subscripts`},
		{`"id": 1, "kind": "read"`, `"id": 1, "kind": "write"`, `the kind of an access cannot be edited`},
		{`"id": 1`, `"id": 0`, `an earlier access has the same id`},
		{`(v3, v2)`, `(v3, v9)`, `f:40:28: statement S0, key "body": no earlier operation is named "v9"`},
	} {
		_, err := Parse("f", []byte(edited(t, "ours", test.old, test.typed)))
		if _, placed := errors.AsType[*Diagnostic](err); !placed || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %s:\ngot  %v\nwant %s", test.typed, err, test.want)
		}
	}
}

func TestAllFaultsComeAtOnceAndInOrder(t *testing.T) {
	_, err := Parse("f", []byte(edited(t, "ours", `"width"`, `"wide"`, `floor(i/8)`, `floor(i/8`, `"type": "i32"}]`, `"type": "int"}]`)))
	lines := regexp.MustCompile(`(?m)^f:(\d+)`).FindAllString(err.Error(), -1)
	if want := []string{"f:9", "f:28", "f:47"}; !slices.Equal(slices.Compact(lines), want) {
		t.Errorf("got %v, want faults at %v", err, want)
	}
}

func TestNearMissesAreWarnings(t *testing.T) {
	warnings := mustParse(t, edited(t, "ours", `"marks"`, `"mark"`, `"allocation"`, `"Allocation"`)).Warnings
	got := make([]string, len(warnings))
	for i, warning := range warnings {
		got[i] = warning.Error()
	}
	if diff := cmp.Diff([]string{
		`f:13:56: array T: unknown key "Allocation" (did you mean "allocation"?)`, `f:47:3: unknown key "mark" (did you mean "marks"?)`,
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSchedulesOfUnequalLengthArePadded(t *testing.T) {
	file := mustParse(t, edited(t, "ours", `Copy[i, j] -> [0, i, j]`, `Copy[i, j] -> [0, j] : i = 0; Copy[i, j] -> [0, i, j] : i > 0`))
	if dims := file.Scop.Statements[0].Schedule.OutDims(); dims != 3 {
		t.Errorf("the schedule has %d dimensions, want 3", dims)
	}
}

// FuzzParse checks that no text makes the reader panic, and that it can read what the writer makes of it.
func FuzzParse(f *testing.F) {
	f.Add([]byte(sample(f, "ours")))
	f.Add([]byte(sample(f, "polly")))
	f.Add(bytes.Repeat([]byte("["), 1000))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse("f", data)
		if err != nil {
			return
		}
		text := Marshal(file.Scop)
		var document map[string]jsontext.Value
		if err := json.Unmarshal(text, &document); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if _, err := Parse("f", text); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	})
}
