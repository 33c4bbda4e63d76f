package export

import (
	"time"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// stamp is what added columns say of a run. A resumed run keeps that of its first attempt.
type stamp struct {
	id        string
	startedAt time.Time
}

// filler appends an added column's value for each row of a batch.
type filler func(b *batch, out *vector.Vector)

func (in Input) newFiller(added schema.Addition, run stamp) filler {
	table := in.Layout.Source
	switch added.Value {
	case schema.RunStartedAt:
		return repeatInt(run.startedAt.UnixMicro())
	case schema.RunID:
		return repeatText(run.id)
	case schema.SourceName:
		return repeatUnlessEmpty(in.SourceName)
	case schema.SourceSchema:
		return repeatUnlessEmpty(table.Schema)
	case schema.SourceTable:
		return repeatUnlessEmpty(table.Name)
	case schema.SourceFile:
		return fillFiles(in.NameFile)
	case schema.SourceLine:
		return fillLines
	}
	return repeatText(added.Constant)
}

func repeatInt(value int64) filler {
	return func(b *batch, out *vector.Vector) {
		for range b.len() {
			out.AppendInt(value)
		}
	}
}

func repeatText(text string) filler {
	value := []byte(text)
	return func(b *batch, out *vector.Vector) {
		for range b.len() {
			out.AppendBytes(value)
		}
	}
}

func repeatUnlessEmpty(text string) filler {
	if text != "" {
		return repeatText(text)
	}
	return func(b *batch, out *vector.Vector) { appendNulls(out, b.len()) }
}

// appendNulls fills a vector up to a length.
func appendNulls(out *vector.Vector, length int) {
	for out.Len() < length {
		out.AppendNull()
	}
}

func fillFiles(nameFile func(string) string) filler {
	var lastName string
	var shown []byte
	return func(b *batch, out *vector.Vector) {
		for i, file := range b.files {
			if file.name != lastName {
				lastName, shown = file.name, []byte(file.name)
				if nameFile != nil {
					shown = []byte(nameFile(file.name))
				}
			}
			end := b.len()
			if i+1 < len(b.files) {
				end = min(end, b.files[i+1].at)
			}
			for out.Len() < end {
				out.AppendBytes(shown)
			}
		}
		appendNulls(out, b.len()) // a database's rows are in no file
	}
}

func fillLines(b *batch, out *vector.Vector) {
	for row := range b.len() {
		if where, isInFile := b.placeOf(row); isInFile {
			out.AppendInt(where.line)
		} else {
			out.AppendNull()
		}
	}
}
