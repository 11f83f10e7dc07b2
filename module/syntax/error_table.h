/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What can be wrong with a line's syntax: HWBP_ERROR(name, cause, remedy). Those faults that only
 * one option can have are in option_table.h. The includer defines the macro.
 */
HWBP_ERROR(LINE_LONG, "the line is longer than 1024 bytes",
	   "shorten it, and put each command on a line of its own")
HWBP_ERROR(WATCH_LONG, "written out in full, the watch is longer than a line of 1024 bytes",
	   "ignore fewer functions, or give the target by its address")
HWBP_ERROR(NUL, "the line holds a NUL byte", "write plain text, in ASCII or UTF-8")
HWBP_ERROR(UTF16, "the text is in UTF-16",
	   "save it as UTF-8, or pipe it through iconv -f UTF-16 -t UTF-8")
HWBP_ERROR(QUOTE, "a stray quote",
	   "remove it; only a task's whole name may be quoted, as in comm=\"sh\"")
HWBP_ERROR(CURLY_QUOTE, "a typographic quote, which a word processor or a web page puts in",
	   "remove it")
HWBP_ERROR(ODD_SPACE, "a no-break space, or another Unicode space or invisible character",
	   "remove it, or type a plain space")
HWBP_ERROR(ODD_DASH, "a typographic dash, which a word processor or a web page puts in",
	   "type a plain -")
HWBP_ERROR(CONTROL, "a terminal escape or another control character",
	   "remove it, and copy from output that has no colours")
HWBP_ERROR(COMMAND, "unknown command",
	   "start the line with add, attach, del, enable, disable or reset")
HWBP_ERROR(NO_NAME, "the command needs a watch's name", "give a name from the stats file, or all")
HWBP_ERROR(EXTRA_NAME, "the command takes one name", "write one command a line, or use all")
HWBP_ERROR(TARGET, "expected an address or a symbol",
	   "write TARGET[/LEN][:ACCESS][,OPTION=VALUE]..., as in jiffies/8:w,limit=5")
HWBP_ERROR(PTRVAL, "this is what %p prints early in boot, not an address",
	   "print the pointer with \x25px")
HWBP_ERROR(ADDRESS, "not a hexadecimal address that fits a pointer",
	   "write 0x and the digits, with nothing between them")
HWBP_ERROR(BARE_NUMBER, "neither a symbol nor an address",
	   "put 0x before an address, unless it is as wide as /proc/kallsyms prints it")
HWBP_ERROR(MODULE_LONG, "the module's name is longer than 63 characters",
	   "use the name that lsmod shows")
HWBP_ERROR(MODULE_TAG, "expected the symbol's module between [ and ]",
	   "name the module once, as in acme_poll+0x14[acme]:x")
HWBP_ERROR(SYMBOL_LONG, "the symbol is longer than 511 characters", "give its address instead")
HWBP_ERROR(OFFSET, "not an offset that fits a pointer", "write a decimal or 0x number after the +")
HWBP_ERROR(ARROW, "expected an offset below 1 GiB after the ->",
	   "write a decimal or 0x number; the hwbp command also takes a field's name")
HWBP_ERROR(ARROWS_MANY, "more than 8 pointers to follow",
	   "start from the address of one further down")
HWBP_ERROR(ARROW_UNALIGNED,
	   "a pointer cannot lie at this offset, which is not a multiple of its size",
	   "check the offset with pahole, or give the hwbp command the field's name")
HWBP_ERROR(ARROW_X, "this target leads to data, and not to an instruction",
	   "use r, w or rw, or break on the function by its name")
HWBP_ERROR(FUNCTION, "expected the name of a function, of at most 127 characters",
	   "write FUNCTION or MODULE:FUNCTION")
HWBP_ERROR(TWO_SCOPES, "only one of during, from and while can be given",
	   "keep during for a call, from for an object's life, or while for a slab cache")
HWBP_ERROR(DURATION, "not a time", "write 1 to 1000000 and then s, ms or us, such as 50ms")
HWBP_ERROR(NEEDS_ONCE,
	   "a pointer in an object of a call is read only once, when the object is bound",
	   "add follow=once to accept that")
HWBP_ERROR(DURING_BASE, "with during, the target is in an argument or in the frame",
	   "start it with arg1 to arg8, sp or canary")
HWBP_ERROR(FROM_BASE, "with from, the target is in an argument or in the result",
	   "start it with arg1 to arg8, or retval")
HWBP_ERROR(OBJECT_OFFSET, "the offset in an object must be below 1 GiB",
	   "check the number after the +")
HWBP_ERROR(CACHE, "expected the name of a slab cache, with no -> after it",
	   "take the name from /sys/kernel/slab")
HWBP_ERROR(WHILE_BASE, "with while, the target is a part of a slab cache's objects",
	   "write slab:CACHE+OFFSET/LEN")
HWBP_ERROR(ARROW_IN_FRAME, "a local pointer holds nothing yet when its frame is made",
	   "start from the argument that it comes from")
HWBP_ERROR(PERCPU, "expected the value of a pointer from alloc_percpu()",
	   "write percpu:0xPOINTER; for a module of that name, put mem: before it")
HWBP_ERROR(USER, "expected a pid, a colon and an address in that process",
	   "write user:PID:0xADDRESS; for a module of that name, put mem: before it")
HWBP_ERROR(ELEMENTS, "expected the number of pointers in the array, from 1 to 1024, and then ]->",
	   "write ARRAY[*COUNT]->OFFSET; the hwbp command also takes ARRAY[*]->FIELD")
HWBP_ERROR(ARRAY_BASE, "an array of pointers is at a symbol or an address, and has one -> after it",
	   "give the array's address, and drop any during, from or until")
HWBP_ERROR(LOCK_OBJECT, "this target is in no object that could have a lock",
	   "give the lock's symbol or address")
HWBP_ERROR(HEAP_MODULE, "expected the module whose allocations are to be watched",
	   "name it, or vmlinux, as in heap:acme")
HWBP_ERROR(HEAP_ARROW, "a heap watch is on the objects themselves, and follows no pointer",
	   "drop the ->, or use from=FUNCTION")
HWBP_ERROR(HEAP_FIELD, "an offset or a length picks a field of the live objects",
	   "add while=live; to catch bad accesses, give neither")
HWBP_ERROR(HEAP_BY, "the kernel itself allocates too much to watch all of it",
	   "name the allocator's caller, as in heap:vmlinux,by=usb_alloc_urb")
HWBP_ERROR(MAPPINGS_BASE,
	   "phys:, percpu:, user: and aliases=all are for data that stays in one place",
	   "drop any ->, :x, during, from or while")
HWBP_ERROR(ALIASES_BASE, "percpu: and user: find their own addresses", "drop the option")
HWBP_ERROR(LEN, "the length must be 1 byte to 2 GiB",
	   "write a number, with K or M after it if you like, as in ring/64K")
HWBP_ERROR(FRAME, "this looks like a function's size in an oops, and not like a length",
	   "give a length in decimal; to break there add :x, as in vfs_read+0x8/0x3a0:x")
HWBP_ERROR(ACCESS, "unknown access", "use r, w, rw or x")
HWBP_ERROR(USER_ONLY, "this perf modifier leaves out the kernel, which is all that hwbp watches",
	   "drop the modifier; for the kernel's accesses to a process, write user:PID:0xADDRESS")
HWBP_ERROR(OPEN_TERMS, "perf's list of terms has no closing /",
	   "add the /, or put the options after a comma")
HWBP_ERROR(UNEXPECTED, "unexpected character",
	   "write TARGET[/LEN][:ACCESS][,OPTION=VALUE]..., as in jiffies/8:w,limit=5")
HWBP_ERROR(OPTION_TWICE, "the option is given twice", "keep one of the two")
HWBP_ERROR(NO_VALUE, "the option has no value", "write OPTION=VALUE, with no space around the =")
HWBP_ERROR(NAME, "not a valid name for a watch", "use at most 31 letters, digits, '_', '.' and '-'")
HWBP_ERROR(NAME_RESERVED, "the name is reserved", "choose any name but 'all', '.' and '..'")
HWBP_ERROR(CPUS, "not a list of CPUs", "write all, or numbers and rising ranges, as in cpus=0,2-3")
HWBP_ERROR(NO_SUCH_CPU, "this machine has no such CPU",
	   "choose from /sys/devices/system/cpu/possible")
HWBP_ERROR(PID, "not a pid", "give the number of a task, or match its name with comm=")
HWBP_ERROR(COMM_LONG, "a task's name has at most 15 bytes",
	   "give the first 15, as /proc/PID/comm shows them")
HWBP_ERROR(COMM_ESCAPE, "not a valid escape",
	   "write a byte other than NUL as \\xHH: \\x20 is a space, \\x5c a backslash")
HWBP_ERROR(CONDITION, "not a condition",
	   "write changed, or old, new or argN, one of == != < > &, and a number, as in if=new>5")
HWBP_ERROR(CONDITION_NUMBER, "expected a number of at most 64 bits",
	   "write a decimal or 0x number right after == != < > or &")
HWBP_ERROR(CONDITION_X, "an execution breakpoint has no old or new value to test",
	   "watch the data instead, or test an argument, as in kfree:x,if=arg1==0")
HWBP_ERROR(CONDITION_DATA, "only an execution breakpoint has arguments to test",
	   "use :x on a function, or test old or new")
HWBP_ERROR(CONDITION_R, "a read changes nothing, so no hit would be kept",
	   "use :w or :rw with if=changed")
HWBP_ERROR(CONDITION_WIDE, "more than 8 bytes cannot be compared with a number",
	   "use a length of at most 8, or if=changed")
HWBP_ERROR(IGNORE, "expected a function's name", "join names with +, as in ignore=memset+memcpy")
HWBP_ERROR(IGNORE_MANY, "more than 16 functions are named",
	   "name fewer, and read the rest off the watch's sites file")

#undef HWBP_ERROR
