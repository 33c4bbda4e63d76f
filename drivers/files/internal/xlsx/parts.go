package xlsx

import (
	"archive/zip"
	"fmt"
	"net/url"
	"path"
	"strings"
)

// parts holds the files of an archive by partKey. More than one under a key is a fault, but only if it is read.
type parts map[string][]*zip.File

// link is a relationship from one part to another.
type link struct {
	id string
	// kind is the last word of the relationship's type, which is the same in strict and transitional files.
	kind string
	part string
}

func indexParts(archive *zip.Reader) parts {
	index := parts{}
	for _, file := range archive.File {
		key := partKey(file.Name)
		index[key] = append(index[key], file)
	}
	return index
}

// partKey evens out the ways in which writers spell the name of one part.
func partKey(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	name = strings.ReplaceAll(name, `\`, "/")
	return strings.ToLower(path.Join("/", name))
}

func (p parts) has(name string) bool { return len(p[partKey(name)]) > 0 }

func (p parts) file(name string) (*zip.File, error) {
	files := p[partKey(name)]
	switch len(files) {
	case 0:
		return nil, fmt.Errorf("%s is missing from the workbook", name)
	case 1:
		return files[0], nil
	}
	return nil, fmt.Errorf("%s is in the workbook %d times", name, len(files))
}

// scan opens a part of at most limit bytes, and enters its root element.
func (p parts) scan(name string, limit uint64) (*scanner, error) {
	file, err := p.file(name)
	if err != nil {
		return nil, err
	}
	// archive/zip fails once a file outgrows its stated size.
	if file.UncompressedSize64 > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	content, err := file.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, describe(err))
	}
	s := newScanner(content)
	if !s.nextChild() {
		_ = s.Close()
		return nil, fmt.Errorf("%s: %w", name, s.err)
	}
	return s, nil
}

// main names the part that lists the sheets.
func (p parts) main() string {
	// If the archive's own links are damaged, the usual name serves as well.
	links, _ := p.links("")
	for _, link := range links {
		if link.kind == "officeDocument" {
			return link.part
		}
	}
	return usualWorkbookPart
}

// links reads the relationships of a part, or for "" those of the archive.
func (p parts) links(from string) ([]link, error) {
	folder, base := path.Split(from)
	name := path.Join(folder, "_rels", base+".rels")
	s, err := p.scan(name, maxLinksBytes)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var links []link
	for s.nextChild() {
		if target := s.attribute("Target"); target != "" {
			kind := path.Base(s.attribute("Type"))
			links = append(links, link{id: s.attribute("Id"), kind: kind, part: resolve(folder, target)})
		}
		s.skip()
	}
	if s.finish(); s.err != nil {
		return nil, fmt.Errorf("%s: %w", name, s.err)
	}
	return links, nil
}

func resolve(folder, target string) string {
	target = strings.ReplaceAll(target, `\`, "/")
	if !path.IsAbs(target) {
		target = path.Join("/", folder, target)
	}
	return strings.TrimPrefix(target, "/")
}

// linked names the workbook's styles or shared strings, or returns "" if it has none.
func (p parts) linked(main string, links []link, kind string) string {
	for _, link := range links {
		if link.kind == kind {
			return link.part
		}
	}
	// Some writers leave the link out.
	if usual := path.Join(path.Dir(main), kind+".xml"); p.has(usual) {
		return usual
	}
	return ""
}
