package profile

import (
	"cmp"
	"errors"
	"strings"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

const entryLabel = "entry"

// TargetName says where a table goes in a target.
type TargetName struct {
	// Schema is empty where the target's own settings decide it.
	Schema, Table string
	// SchemaBy and TableBy name the profile that decided each, or are "entry". They are empty if none did.
	SchemaBy, TableBy string
}

// tableFacts are what the templates of target_table and target_schema see.
type tableFacts struct {
	Source, Schema, Table, Name, Kind string
	// TargetTable and TargetSchema are as the earlier profiles have left them.
	TargetTable, TargetSchema string
}

// naming is what a profile or an entry says of the name. Either template may be nil.
type naming struct {
	label         string
	table, schema *nameTemplate
}

type nameTemplate struct {
	key       string
	at        yamlfile.Place
	templates *sandbox.Templates
}

func compileNaming(label string, table, schemaName *yamlfile.Text, findings *[]schema.Finding) naming {
	return naming{
		label:  label,
		table:  compileName("target_table", table, findings),
		schema: compileName("target_schema", schemaName, findings),
	}
}

func compileName(key string, written *yamlfile.Text, findings *[]schema.Finding) *nameTemplate {
	if written == nil {
		return nil
	}
	templates, err := sandbox.ParseName(key, strings.TrimSuffix(written.Value, "\n")) // as a YAML block ends
	if err == nil {
		_, err = templates.Render(key, tableFacts{Table: "name", Name: "name", TargetTable: "name"})
	}
	if _, isRefusal := errors.AsType[sandbox.Refusal](err); err != nil && !isRefusal {
		const fix = "write a name, or a template over .Source, .Schema, .Table and .Name"
		message := key + ": " + strings.TrimSuffix(err.Error(), " in type profile.tableFacts")
		(&faults{at: written.Place, findings: findings}).fail("bad_template", message, fix)
		return nil
	}
	return &nameTemplate{key: key, at: written.Place, templates: templates}
}

// NameTarget returns the TargetName that Resolve would. It needs none of the table's columns.
func NameTarget(request Request) TargetName {
	return newResolver(request, request.subject()).nameTarget()
}

func (r *resolver) nameTarget() TargetName {
	exportName := cmp.Or(r.Name, r.Table.Name)
	name := TargetName{Table: exportName}
	for _, n := range r.namings() {
		seen := tableFacts{
			Source: r.Source, Schema: r.Table.Schema, Table: r.Table.Name, Name: exportName, Kind: string(r.Table.Kind),
			TargetTable: name.Table, TargetSchema: name.Schema,
		}
		if table := r.renderName(n.table, seen, name.Table); table != name.Table {
			name.Table, name.TableBy = table, n.label
		}
		if schemaName := r.renderName(n.schema, seen, name.Schema); schemaName != name.Schema {
			name.Schema, name.SchemaBy = schemaName, n.label
		}
	}
	return name
}

func (r *resolver) namings() (all []naming) {
	for _, profile := range r.attached {
		if profile.outside == "" {
			all = append(all, profile.naming)
		}
	}
	placed := func(key string, text *string) *yamlfile.Text {
		if text == nil {
			return nil
		}
		return &yamlfile.Text{Value: *text, Place: r.Entry.place().Under(key)}
	}
	table, schemaName := placed("target_table", r.Entry.TargetTable), placed("target_schema", r.Entry.TargetSchema)
	return append(all, compileNaming(entryLabel, table, schemaName, &r.Findings))
}

// renderName returns the name so far if there is no template, or it fails.
func (r *resolver) renderName(t *nameTemplate, seen tableFacts, soFar string) string {
	if t == nil {
		return soFar
	}
	name, err := t.templates.Render(t.key, seen)
	switch {
	case err != nil:
		r.report(t.at, "").fail("bad_template", t.key+": "+err.Error(), "")
	case t.key == "target_table" && strings.TrimSpace(name) == "" && name != soFar:
		r.report(t.at, "").fail("bad_template", "target_table gives an empty name for "+seen.Name,
			"give its entry a target_table of its own")
	default:
		return name
	}
	return soFar
}
