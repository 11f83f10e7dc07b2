/* SPDX-License-Identifier: GPL-2.0 */
/* The record of hwbp:hit. Only trace.c includes this. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM hwbp

#if !defined(HWBP_TRACE_EVENT_H) || defined(TRACE_HEADER_MULTI_READ)
#define HWBP_TRACE_EVENT_H

#include <linux/tracepoint.h>

/*
 * Words are stored as strings, so that filters can say `access == "w"`. Arrays are padded with
 * NULs, because hist triggers and BPF maps take the whole array as the key. @old and @new are the
 * low 8 bytes as numbers; @values has all bytes as text, which no print format could choose.
 *
 * The print format is for perf and trace-cmd, which cannot give names to an array of addresses.
 * For ftrace's own line, see trace.c.
 */
TRACE_EVENT(hit,
	    TP_PROTO(const struct hwbp_hit *hit, struct pt_regs *origin,
		     const struct hwbp_trace_text *text),
	    TP_ARGS(hit, origin, text),
	    TP_STRUCT__entry(__field(u64, time)
			     __field(u64, old)
			     __field(u64, new)
			     __field(unsigned long, addr)
			     __field(unsigned long, span_addr)
			     __field(unsigned long, span_size)
			     __field(unsigned long, pc)
			     __field(unsigned long, caller)
			     __array(unsigned long, args, HWBP_ARGS_MAX)
			     __field(pid_t, pid)
			     __field(u16, cpu)
			     __field(u16, size)
			     __field(u8, has_old)
			     __field(u8, has_new)
			     __field(u16, depth)
			     __array(char, access, 4)
			     __array(char, ctx, 8)
			     __array(char, watch, HWBP_NAME_SIZE)
			     __array(char, comm, HWBP_COMM_TEXT_SIZE)
			     __dynamic_array(unsigned long, stack, hit->depth)
			     __dynamic_array(char, values, strlen(text->values) + 1)
			     __dynamic_array(char, extra, strlen(text->extra) + 1)
			     __dynamic_array(unsigned long, allocated_by,
					     text->story->allocated_by.depth)
			     __dynamic_array(unsigned long, freed_by, text->story->freed_by.depth)
			     __field(u64, since)),
	    TP_fast_assign(const struct hwbp_hit_info *info = &hit->info;

			   __entry->time = hit->time;
			   __entry->has_old = info->access != HWBP_ACCESS_X && info->has_old;
			   __entry->has_new = info->access != HWBP_ACCESS_X && info->has_new;
			   __entry->old = __entry->has_old ? info->old.word[0] : 0;
			   __entry->new = __entry->has_new ? info->new.word[0] : 0;
			   __entry->addr = info->addr;
			   __entry->size = info->size;
			   __entry->span_addr = info->span_addr;
			   __entry->span_size = info->span_size;
			   __entry->pc = info->pc;
			   __entry->caller = hit->depth ? hit->stack[0] : 0;
			   __entry->pid = hit->pid;
			   __entry->cpu = hit->cpu;
			   __entry->depth = hit->depth;
			   memset(__entry->args, 0, sizeof(__entry->args));
			   memcpy(__entry->args, info->args,
				  info->access == HWBP_ACCESS_X ? sizeof(info->args) : 0);
			   strscpy_pad(__entry->access, hwbp_access_name(info->access),
				       sizeof(__entry->access));
			   strscpy_pad(__entry->ctx, hwbp_context_name(hit->context),
				       sizeof(__entry->ctx));
			   strscpy_pad(__entry->watch, hit->watch, sizeof(__entry->watch));
			   strscpy_pad(__entry->comm, text->comm, sizeof(__entry->comm));
			   memcpy(__get_dynamic_array(stack), hit->stack,
				  __get_dynamic_array_len(stack));
			   memcpy(__get_str(values), text->values, __get_dynamic_array_len(values));
			   memcpy(__get_str(extra), text->extra, __get_dynamic_array_len(extra));
			   memcpy(__get_dynamic_array(allocated_by),
				  text->story->allocated_by.frames,
				  __get_dynamic_array_len(allocated_by));
			   memcpy(__get_dynamic_array(freed_by), text->story->freed_by.frames,
				  __get_dynamic_array_len(freed_by));
			   __entry->since = text->story->since;),
	    TP_printk("watch=%s cpu=%u pid=%d comm=%s ctx=%s access=%s addr=0x%lx size=%u%s pc=%pS caller=%pS%s",
		      __entry->watch, __entry->cpu, __entry->pid, __entry->comm, __entry->ctx,
		      __entry->access, __entry->addr, __entry->size, __get_str(values),
		      (void *)__entry->pc, (void *)__entry->caller, __get_str(extra)));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH hit
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace_event
#include <trace/define_trace.h>
