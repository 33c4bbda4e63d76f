package editor

import (
	"errors"
	"path/filepath"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
	"github.com/typejig/typejig/internal/yamlfile"
)

// fileView is what the page builds its draft of one file on, and what has become of that draft.
type fileView struct {
	// Path is as findings spell it.
	Path     string `json:"path"`
	Editable bool   `json:"editable"`
	// Version, Content and Text are of the saved file. Only a profile has its Text shown, to be copied.
	Version string         `json:"version"`
	Content yamledit.Value `json:"content"`
	Text    string         `json:"text"`
	// Edited is the content after the edits. Aliases that follow an edited anchor show there.
	Edited  yamledit.Value `json:"edited"`
	Written bool           `json:"written"`

	// Trouble says why the edits are of no use, or the file cannot be read. One of the fields below may say more.
	Trouble  string `json:"trouble"`
	Conflict bool   `json:"conflict"`
	// Refused is the index of the edit that cannot be made.
	Refused *int `json:"refused"`
}

func (w *workspace) viewFiles(d draft) map[string]*fileView {
	views := map[string]*fileView{}
	for name, file := range d {
		v := w.viewFile(name, file.path, file.saved)
		v.Written, v.Conflict = file.isWritten, errors.Is(file.trouble, errChangedOnDisk)
		if refusal, isRefusal := errors.AsType[yamledit.Refusal](file.trouble); isRefusal {
			v.Refused = &refusal.Index
		}
		if file.trouble != nil {
			v.Trouble = file.trouble.Error()
		} else {
			edited, _ := yamledit.Parse(file.edited) // the edits have been checked by parsing it
			v.Edited = contentOf(name, edited)
		}
		views[name] = v
	}
	return views
}

// viewSaved returns a file that has no edits, or nil if there is no such profile.
func (w *workspace) viewSaved(name string) *fileView {
	if name == projectFile {
		content, _ := yamlfile.ReadPath(w.path) // refresh has just read it
		return w.viewFile(name, w.path, content)
	}
	if _, err := w.pathOf(name); err != nil { // a path would show any YAML file, with its passwords
		return nil
	}
	content, err := w.profiles.Source(name)
	if err != nil {
		return nil
	}
	if path := w.profiles.Path(name); path != "" {
		return w.viewFile(name, path, content)
	}
	v := w.viewFile(name, "builtin/"+name+".yaml", content)
	v.Editable, v.Version = false, ""
	return v
}

func (w *workspace) viewFile(name, path string, saved []byte) *fileView {
	v := &fileView{Path: path, Editable: w.writable(path), Version: versionOf(saved)}
	document, err := yamledit.Parse(saved)
	if err != nil {
		v.Editable, v.Trouble = false, path+": "+err.Error()
	}
	v.Content = contentOf(name, document)
	if name != projectFile {
		v.Path, v.Text = filepath.ToSlash(path), document.Text()
	}
	return v
}

func contentOf(name string, document yamledit.Document) yamledit.Value {
	if name == projectFile {
		return shownPart(document.At())
	}
	return document.At()
}

// current is the content as the preview has it.
func (v *fileView) current() yamledit.Value {
	if v.Edited != nil {
		return v.Edited
	}
	return v.Content
}
