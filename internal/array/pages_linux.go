package array

import "syscall"

// adviseHugePages only gives the kernel a hint, so neither a refusal nor
// including the neighbouring memory can do harm.
func adviseHugePages(address, size uintptr) {
	const page, collapse = 2 << 20, 25 // MADV_COLLAPSE converts memory that the heap has used before
	if size < page/8 {
		return
	}
	start, end := address&^(page-1), (address+size+page-1)&^(page-1)
	for _, advice := range []uintptr{syscall.MADV_HUGEPAGE, collapse} {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, advice)
	}
}
