package main

import (
	"log"
	"os"
)

func Example() {
	folder, err := os.MkdirTemp("", "typejig-library-")
	if err == nil {
		err = os.CopyFS(folder, os.DirFS("../retail"))
	}
	if err == nil {
		err = os.Chdir(folder)
	}
	if err != nil {
		log.Fatal(err)
	}
	main()
	_ = os.RemoveAll(folder)
	// Output:
	// customers: exported 3 rows, loaded 3
	// orders: exported 4 rows, loaded 4
	// events: exported 3 rows, loaded 3
}
