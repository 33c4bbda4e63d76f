//go:build linux

package main

import (
	"bytes"
	"errors"
	"os"
	"syscall"
)

// cueAfterReads closes cue once parts in dir have been read so many times. It marks instants that send no message,
// such as the one between a load's checksums and its reading of the rows.
func cueAfterReads(dir string, reads int) (cue <-chan struct{}, watch *os.File, err error) {
	descriptor, err := syscall.InotifyInit1(syscall.IN_CLOEXEC | syscall.IN_NONBLOCK)
	if err != nil {
		return nil, nil, err
	}
	watch = os.NewFile(uintptr(descriptor), "inotify")
	if _, err := syscall.InotifyAddWatch(descriptor, dir, syscall.IN_CLOSE_NOWRITE); err != nil {
		return nil, nil, errors.Join(err, watch.Close())
	}
	reached := make(chan struct{})
	go func() {
		buffer := make([]byte, 4096)
		for reads > 0 {
			n, err := watch.Read(buffer)
			if err != nil {
				return
			}
			// An event about a file holds its name, and one about the folder holds none.
			reads -= bytes.Count(buffer[:n], []byte(".parquet"))
		}
		close(reached)
	}()
	return reached, watch, nil
}
