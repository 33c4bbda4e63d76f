suites="the editor's browser test"
remedy="install Node.js, npm and your system's chromium package"

locate() {
	{ command -v chromium >/dev/null || from_apt chromium; } && modules=$(from_npm browser playwright-core@1)
}

start() { publish TYPEJIG_TEST_BROWSER "$modules"; }
