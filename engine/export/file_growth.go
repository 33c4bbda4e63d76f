package export

import "slices"

// matchGrown decides which new files continue an exported content, once every file's checksum is known.
// A content grows into one other at most, since a mistake would leave a file's first rows out.
func (n *NewFiles) matchGrown() {
	gone := n.missing()
	isGone := func(_ *foundFile, sum string) bool {
		_, isFound := slices.BinarySearch(gone, sum)
		return isFound
	}
	wasItsOwn := func(f *foundFile, sum string) bool {
		cameUnderItsName := n.memory.Contents[sum].Name == f.StoredName
		return n.memory.Files[f.StoredName].SHA256 == sum && (cameUnderItsName || isGone(f, sum))
	}
	// growths are by the checksum of the longer content, so that its copies have grown too.
	growths, isTaken := map[string]growth{}, map[string]bool{}
	claim := func(mayContinue func(*foundFile, string) bool, isRenamed bool) {
		for _, f := range n.found {
			for _, start := range slices.Backward(f.starts) {
				_, hasClaimed := growths[f.SHA256]
				if !hasClaimed && !isTaken[start.sha256] && mayContinue(f, start.sha256) {
					growths[f.SHA256] = growth{from: start, isRenamed: isRenamed}
					isTaken[start.sha256] = true
				}
			}
		}
	}
	claim(wasItsOwn, false) // a file that has kept its name comes first
	claim(isGone, true)
	for _, f := range n.found {
		if f.growth = growths[f.SHA256]; f.growth.from.endsLine {
			earlier := n.memory.Contents[f.growth.from.sha256]
			f.stretches, f.wasUnfinished = earlier.Stretches, earlier.Unfinished
		}
	}
}

// growth is zero for a file that has not grown.
type growth struct {
	// from is the exported content that the file starts with. Unless that ends a line, the file is read whole.
	from fileStartSum
	// isRenamed is set if only its bytes say that it is the same file.
	isRenamed bool
}

func (f *foundFile) hasGrown() bool { return f.growth != growth{} }

// RenamedFile is a new file that is taken to be one that is gone, with more lines.
type RenamedFile struct{ Name, Earlier string }

// Renamed lists the files whose first rows are left out because a file of another name has had them.
func (n *NewFiles) Renamed() (files []RenamedFile) {
	for _, f := range n.found {
		earlier := n.memory.Contents[f.growth.from.sha256]
		if f.isRead && !n.All && f.growth.isRenamed && f.growth.from.endsLine && earlier.hasRows() {
			files = append(files, RenamedFile{Name: f.Name, Earlier: earlier.Name})
		}
	}
	return files
}
