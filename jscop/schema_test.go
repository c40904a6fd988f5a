package jscop

import (
	"encoding/json/v2"
	"maps"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func parseSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema := new(jsonschema.Schema)
	if err := schema.UnmarshalJSON([]byte(Schema)); err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSchemaHasTheReadersKeys(t *testing.T) {
	schema := parseSchema(t)
	schema.Defs["scop"] = schema
	for name, keys := range map[string]func() ([]string, []string, bool){
		"scop": keysOf[scopKeys], "array": keysOf[arrayKeys], "statement": keysOf[statementKeys], "access": keysOf[accessKeys],
		"target": keysOf[targetKeys], "assumption": keysOf[assumptionKeys], "input": keysOf[inputKeys],
		"reduction": keysOf[reductionKeys], "mark": keysOf[markKeys],
	} {
		all, required, open := keys()
		object := schema.Defs[name]
		if slices.Sort(all); !slices.Equal(all, slices.Sorted(maps.Keys(object.Properties))) ||
			!slices.Equal(required, object.Required) || open != (object.AdditionalProperties == nil) {
			t.Errorf("the reader gives %s the keys %v, needs %v, and keeps others: %v", name, all, required, open)
		}
	}
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := parseSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		sample(t, "ours"), sample(t, "polly"), canonical(t, sample(t, "ours")), canonical(t, sample(t, "polly")),
		edited(t, "ours", `"64"`, `64`), edited(t, "ours", `"64"`, `0`), edited(t, "ours", `"width": 8, `, ``),
		edited(t, "ours", `"loop"`, `"lop"`), edited(t, "ours", `"heap"`, `"pile"`), edited(t, "polly", `"domain"`, `"instances"`),
	} {
		var document any
		if err := json.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		_, readerErr := Parse("f", []byte(text))
		if schemaErr := schema.Validate(document); (readerErr == nil) != (schemaErr == nil) {
			t.Errorf("the reader says %v, but the schema %v, about\n%s", readerErr, schemaErr, text)
		}
	}
}
