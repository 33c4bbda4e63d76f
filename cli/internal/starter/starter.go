// Package starter makes the files of a new project.
package starter

import (
	"embed"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/internal/osfile"
	"github.com/typejig/typejig/internal/serverurl"
	"github.com/typejig/typejig/internal/yamlfile"
)

const passwordVariable = "SOURCE_PASSWORD"

//go:embed typejig.yaml.tmpl house.yaml
var texts embed.FS

// File is a file to write.
type File struct {
	Path    string
	content []byte
}

// Create fails with fs.ErrExist rather than overwrite.
func (f File) Create() error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(f.content)
	return errors.Join(err, file.Close())
}

// Schema returns the JSON Schema of a project, profile or template file.
func Schema(sort string) []byte {
	text, _ := json.MarshalIndent(yamlfile.Schemas[sort](), "", "  ") // it is plain data
	return append(text, '\n')
}

// Files returns a project at a path for the exports that some flags gave, and the variable that the user has yet
// to set, if any.
func Files(path string, flags project.Settings, exports []*project.Export) (files []File, variable string, err error) {
	folder := filepath.Dir(path)
	view := struct {
		project.Settings
		URL, Column string
		Failing     []string
		// PinsNames is set if OmitSchema is to be written, even as an empty list.
		PinsNames  bool
		IsDatabase bool
		// ReadLines are the keys under read, as YAML.
		ReadLines []string
	}{Settings: flags}
	// A database in a file is written as it was given, but with its path from the project's folder.
	isTable := func(e *project.Export) bool { return e.Layout.Source.Kind.IsDatabase() }
	view.IsDatabase = slices.ContainsFunc(exports, isTable)
	scheme, file := "", flags.Source
	if view.IsDatabase && exports[0].Source != flags.Source {
		scheme, _, _ = strings.Cut(flags.Source, ":")
		scheme, file = scheme+":", exports[0].Source
	}
	switch isURL := serverurl.Scheme(exports[0].Source) != ""; {
	case isURL && view.IsDatabase:
		view.URL, variable = withoutPassword(flags.Source)
	case !isURL:
		if file, err = filepath.Rel(osfile.Absolute(folder), osfile.Absolute(file)); err != nil {
			return nil, "", err
		}
		view.Source = scheme + file
	}
	if view.ReadLines, err = readLines(flags); err != nil {
		return nil, "", err
	}
	for _, e := range exports {
		if e.Failed() {
			view.Failing = append(view.Failing, e.Name)
		} else if view.Column == "" {
			view.Column = e.Layout.Columns[0].Source.Name
		}
	}
	view.OmitSchema = project.OmitSchema(exports)
	view.PinsNames = view.OmitSchema != nil
	view.Exclude = slices.Concat(view.Exclude, view.Failing)
	literal := func(text string) string { return strconv.Quote(strings.ReplaceAll(text, "${", "$${")) }
	var text strings.Builder
	page := template.New("typejig.yaml.tmpl").Funcs(template.FuncMap{"literal": literal})
	err = template.Must(page.ParseFS(texts, "*.tmpl")).Execute(&text, view)
	profile, _ := texts.ReadFile("house.yaml")
	files = []File{{path, []byte(text.String())}, {filepath.Join(folder, "profiles", "house.yaml"), profile}}
	for _, sort := range []string{"project", "profile", "template"} {
		files = append(files, File{filepath.Join(folder, ".typejig", sort+".schema.json"), Schema(sort)})
	}
	return files, variable, err
}

func readLines(flags project.Settings) ([]string, error) {
	assignments := slices.Clone(flags.Read)
	assign := func(key, value string) {
		setsKey := func(read string) bool { return strings.HasPrefix(read, key+"=") }
		if value != "" && !slices.ContainsFunc(flags.Read, setsKey) {
			assignments = append(assignments, key+"="+strconv.Quote(value))
		}
	}
	assign("encoding", flags.Encoding)
	assign("locale", flags.Locale)
	assign("format", flags.InputFormat)
	text, err := yamlfile.Assigned("--read", assignments)
	isLineEnd := func(r rune) bool { return r == '\n' }
	return strings.FieldsFunc(strings.ReplaceAll(text, "${", "$${"), isLineEnd), err
}

var variableName = regexp.MustCompile(`^[A-Za-z]\w*$`)

// holding returns a reference to a variable that has a value, and whose name says that it is meant for it.
func holding(value, meant string) string {
	for _, variable := range slices.Sorted(slices.Values(os.Environ())) {
		name, held, _ := strings.Cut(variable, "=")
		if held == value && variableName.MatchString(name) && regexp.MustCompile(meant).MatchString(name) {
			return "${" + name + "}"
		}
	}
	return ""
}

func withoutPassword(source string) (written, variable string) {
	if reference := holding(source, ""); reference != "" {
		return reference, ""
	}
	u, err := url.Parse(serverurl.Normalize(source))
	if err != nil { // such as several hosts
		return "${SOURCE_URL}", "SOURCE_URL (the whole URL)"
	}
	query := u.Query()
	password, _ := u.User.Password()
	if query.Has("sslpassword") || query.Has("password") {
		return "${SOURCE_URL}", "SOURCE_URL (the whole URL)"
	}
	if password == "" {
		return source, ""
	}
	reference := holding(password, "(?i)pass|pwd|secret")
	if reference == "" {
		reference, variable = "${"+passwordVariable+"}", passwordVariable
	}
	u.User = url.User(u.User.Username())
	return strings.Replace(u.String(), "@", ":"+reference+"@", 1), variable
}
