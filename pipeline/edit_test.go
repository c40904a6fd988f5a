package pipeline_test

import (
	"github.com/jscop/jscop/internal/nest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/pipeline"
)

// randomEdits exports the SCoPs of a nest and edits them.
func (b batch) randomEdits(m *ir.Module, o pipeline.Options, n nest.Nest) []pipeline.File {
	o.Export, o.StopAfter = true, pipeline.PassExport
	result, err := pipeline.Run(m, o)
	if err != nil {
		b.blame(n, err.Error())
		return nil
	}
	var files []pipeline.File
	for _, a := range result.Artifacts {
		files = append(files, pipeline.File{Path: a.Name, Data: a.Data})
	}
	return files
}
