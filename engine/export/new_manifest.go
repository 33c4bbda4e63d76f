package export

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
)

func (job *Job) newManifest(progress *checkpoint) *Manifest {
	m := &Manifest{
		Version:           formatVersion,
		Name:              job.Types.Name,
		Run:               progress.Run,
		FinishedAt:        time.Now().UTC().Truncate(time.Second),
		Encoding:          job.Encoding,
		Mode:              "full",
		Snapshot:          job.Chunking == nil,
		SharedSnapshot:    job.SharedSnapshot,
		Plan:              progress.Plan,
		Rows:              progress.rows(),
		Quarantined:       progress.quarantined(),
		SchemaFingerprint: job.Layout.Fingerprint(),
		Misfits:           []Misfits{},
	}
	if job.Chunking != nil {
		m.Mode = "chunked"
	}
	if hashed := job.Layout.FirstHashed(); hashed != nil {
		m.KeyFingerprint = job.RedactKey.Fingerprint()
	}
	job.describeSource(m)
	slices.SortFunc(progress.Parts, func(a, b durablePart) int { return strings.Compare(a.Path, b.Path) })
	var digest uint64
	for _, part := range progress.Parts {
		m.Parts = append(m.Parts, part.Part)
		m.addMisfits(part.Misfits)
		m.QuarantineSamples = append(m.QuarantineSamples, part.quarantineSamples...)
		digest += part.Digest
	}
	m.QuarantineSamples = m.QuarantineSamples[:min(len(m.QuarantineSamples), samplesPerColumn)]
	run := sha256.Sum256(fmt.Appendf(nil, "%q", []string{m.Run, m.Name, job.Source, job.Query, job.Where}))
	m.ID = fmt.Sprintf("%x%s%s%s%016x", run[:8], runSeparator, rand.Text(), digestSeparator, digest)
	return m
}

// describeSource records where the rows came from, and whether they are all that is there.
func (job *Job) describeSource(m *Manifest) {
	origin := job.Origin
	origin.Location = cmp.Or(origin.Location, job.Source)
	origin.Query = job.Query != ""
	if table := job.Layout.Source; table.Kind.IsDatabase() && !origin.Query {
		origin.Schema, origin.Table = table.Schema, table.Name
	}
	m.Source = &origin
	m.Where = cmp.Or(job.WrittenWhere, job.Where)
	m.Whole = job.Where == "" && !origin.Restricted && m.Quarantined == 0
}
