// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const metricsAdd: Script<{ mostGroups: number; otherGroup: string; additions: readonly string[] }> = {
  args: ["mostGroups","otherGroup","additions"],
  parts: [include.lateness_refusal_0, "local ARGS_additions=(function() local t={} for i=1,tonumber(ARGV[3]) do t[i]=ARGV[3+i] end return t end)()\n", include.clock_0_0, include.history_0_0, "local __order,__added_to,__last_mark={},{},2\nfor a=1,#ARGS_additions,3 do\nlocal b,c,d=unpack(ARGS_additions,a,a+2)\nlocal e=d==\"0\"\nif not e then\n__last_mark=__last_mark+1\ne=redis.call(\"SET\",KEYS[__last_mark],\"1\",\"NX\",\"PX\",d)end\nfor f in(e and b or\"\"):gmatch(\"(%S*) \")do\nif not __added_to[f]then\n__order[#__order+1]=f end\n__added_to[f]=(__added_to[f]or\"\")..\" \"..c end end\nlocal function __add(a,b)\nlocal c=redis.call(\"HGET\",KEYS[1],a)\nlocal ARGS_most_groups=tonumber(ARGV[1])\nif not c and redis.call(\"HLEN\",KEYS[1])>=ARGS_most_groups then\nlocal ARGS_other_group=ARGV[2]\na,c=ARGS_other_group,redis.call(\"HGET\",KEYS[1],ARGS_other_group)end\n", include.counts_add_0, "local d=counts_add({},c or\"\")\nlocal e=d.minute\n", include.text_number_0, include.counts_format_0, "if e~=history.minute then\nd.minute=nil\nlocal function history_record(a,b,c)\nif not c then\nlocal function history__drop_reset_groups()\nlocal a={}\nfor b,c in ipairs(redis.call(\"HKEYS\",KEYS[1]))do\na[c]=true end\nfor b,c in ipairs(redis.call(\"HKEYS\",KEYS[2]))do\nif not a[c]then\nredis.call(\"HDEL\",KEYS[2],c)end end end\nhistory__drop_reset_groups()end\nlocal d,e={},nil\n", include.history_copies_0, "for f,g in history_copies(c and redis.call(\"HGET\",KEYS[2],a)or\"\")do\nlocal h,i=history.minute-tonumber(f),math.floor(tonumber(f)/60)\nif h>0 and h<=(i==e and 60 or 1440)then\nd[#d+1]=f..\" \"..g..\"\\n\"end\ne=i end\nd[#d+1]=text_number(history.minute)..\" \"..b..\"\\n\"\nredis.call(\"HSET\",KEYS[2],a,table.concat(d))\nredis.call(\"PEXPIRE\",KEYS[2],text_number(1440*60000))end\nhistory_record(a,counts_format(d),e)\nd.minute=history.minute end\nredis.call(\"HSET\",KEYS[1],a,counts_format(counts_add(d,b)))end\nfor a,b in ipairs(__order)do\n__add(b,__added_to[b])end\nreturn\"added\"\n", include.closing],
  sha: "ef068f83144ba1f09d59e69bb9e66dacb23be37f",
  keyLockingSha: "9841ab5be142ac107b41287a6f23bcd913ac71f7",
};

export const metricsRead: Script<Record<string, never>> = {
  args: [],
  parts: [include.lateness_refusal_0, "local __fields=redis.call(\"HGETALL\",KEYS[1])\ntable.insert(__fields,1,\"groups\")\n", include.text_reply_0, include.text_join_0, include.text_number_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply(__fields)\n", include.closing],
  sha: "c4f81ef64e915954093b5e272498cc6f3549a185",
  keyLockingSha: "bd57c491f824d0983c3095835b4b35d260b0d423",
};

export const metricsRecent: Script<{ minutes: number }> = {
  args: ["minutes"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.history_0_0, "local ARGS_minutes=tonumber(ARGV[1])\nlocal __first=history.minute-ARGS_minutes\nlocal __fields={\"recent\",clock.now,__first}\n", include.history_load_0, include.text_number_0, "local function __added_to(a)\n", include.history_copies_0, "for b,c in history_copies(a.lines)do\nif tonumber(b)>=__first then\n", include.counts_format_0, include.counts_add_0, "return counts_format(counts_add(counts_add({},a.totals),c,-1))end end\nreturn\"\"end\nfor a,b in ipairs(history_load())do\n__fields[#__fields+1]=b.name\n__fields[#__fields+1]=__added_to(b)end\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply(__fields)\n", include.closing],
  sha: "c2d1080d03c6d9792ffc897507b2d16e971819c8",
  keyLockingSha: "4281ff3305ea768458cf24c43dd1bb1e6df48042",
};

export const metricsSeries: Script<{ stepMinutes: number; steps: number; isOfAll: boolean; group: string }> = {
  args: ["stepMinutes","steps","isOfAll","group"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.history_0_0, "local ARGS_step_minutes=tonumber(ARGV[1])\nlocal __last=math.floor(history.minute/ARGS_step_minutes)\nlocal ARGS_steps=tonumber(ARGV[2])\nlocal __first=__last-ARGS_steps+1\nlocal __sums={}\nfor a=1,ARGS_steps do\n__sums[a]={}end\n", include.history_load_0, "local ARGS_is_of_all=ARGV[3]==\"1\"\nlocal ARGS_group=ARGV[4]\nfor a,b in ipairs(history_load())do\nif ARGS_is_of_all or b.name==ARGS_group then\nlocal function __add(a)\nlocal b={}\n", include.history_copies_0, include.counts_add_0, "for c,d in history_copies(a.lines)do\nlocal e=__sums[math.floor(tonumber(c)/ARGS_step_minutes)-__first+1]\nif e and e~=b then\ncounts_add(b,d)\nb=counts_add(e,d,-1)end end\ncounts_add(b,a.totals)end\n__add(b)end end\nlocal __fields={\"series\",clock.now}\n", include.text_number_0, include.counts_format_0, "for a,b in ipairs(__sums)do\n__fields[#__fields+1]=__first+a-1\n__fields[#__fields+1]=counts_format(b)end\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply(__fields)\n", include.closing],
  sha: "3aa4715d34bcc2a86394d9ee472e5d56770cb1bc",
  keyLockingSha: "4a77f126b42751d92ed9a88f00208e85a549f708",
};
