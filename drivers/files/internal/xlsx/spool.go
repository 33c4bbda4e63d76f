package xlsx

import (
	"bufio"
	"errors"
	"fmt"
	"os"
)

// spool holds bytes that are written once and then read in any order: the first in memory, the rest in a temporary
// file.
type spool struct {
	inMemory int
	head     []byte
	size     int64

	file   *os.File
	writer *bufio.Writer
	// isRemoved is set if the file has no name any longer.
	isRemoved bool
}

func (s *spool) write(data []byte) error {
	s.size += int64(len(data))
	fits := min(len(data), s.inMemory-len(s.head))
	s.head = append(s.head, data[:fits]...)
	if fits == len(data) {
		return nil
	}
	if s.file == nil {
		if err := s.create(); err != nil {
			return err
		}
	}
	_, err := s.writer.Write(data[fits:])
	return err
}

func (s *spool) create() error {
	file, err := os.CreateTemp("", "typejig-strings-*")
	if err != nil {
		return fmt.Errorf("create a temporary file: %w", err)
	}
	s.file = file
	s.writer = bufio.NewWriterSize(file, bufferBytes)
	// Where an open file can be removed, even a killed process leaves nothing behind.
	s.isRemoved = os.Remove(file.Name()) == nil
	return nil
}

// flush must come between the last write and the first read.
func (s *spool) flush() error {
	if s.file == nil {
		return nil
	}
	return s.writer.Flush()
}

func (s *spool) readAt(data []byte, offset int64) error {
	headSize := int64(len(s.head))
	copied := copy(data, s.head[min(offset, headSize):])
	if copied == len(data) {
		return nil
	}
	if _, err := s.file.ReadAt(data[copied:], offset+int64(copied)-headSize); err != nil {
		return fmt.Errorf("read a temporary file: %w", err)
	}
	return nil
}

// Close removes the temporary file.
func (s *spool) Close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if !s.isRemoved {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	s.file = nil
	return err
}
