// Package e2e tests typejig as its users run it: as a program, on real files and real engines. It has only tests.
//
// Their data is in the folder testdata at the top of the repository. To rewrite golden files and the generated
// parts of the docs, run:
//
//	scripts/test ./internal/e2e -update
package e2e
