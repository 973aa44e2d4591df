// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const bloomAdd: Script<{ settings: string; positions: string; resendMs: number }> = {
  args: ["settings","positions","resendMs"],
  parts: [include.opening, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[3])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_settings=ARGV[1]\n", include.bloom_check_0, include.bloom_check_2, "local a,b=bloom_check()\nif not a then\nredis.call(\"SET\",KEYS[2],ARGS_settings)end\n", include.bloom_visit_0, "local ARGS_positions=ARGV[2]\n", include.bloom_visit_7, include.text_concat_0, include.bloom_visit_14, "return b or bloom_visit(true)end)\n", include.closing],
  sha: "a40946f3fb932b2aa509f2120718098ddc5f2e75",
  keyLockingSha: "ce2e43dfdf082541f5f5c9126dbf57e9a5c095fa",
};

export const bloomHas: Script<{ settings: string; positions: string }> = {
  args: ["settings","positions"],
  parts: [include.opening, include.bloom_check_0, "local ARGS_settings=ARGV[1]\n", include.bloom_check_2, "local ___,__refusal=bloom_check()\n", include.bloom_visit_0, "local ARGS_positions=ARGV[2]\n", include.bloom_visit_7, include.text_concat_0, include.bloom_visit_14, "return __refusal or bloom_visit(false)\n", include.closing],
  sha: "ccf73924881ba2ae470006a5698ea538b3284438",
  keyLockingSha: "6703aa03ad9deea5c25c509b8daa96faeb27d625",
};

export const counterAdd: Script<{ resendMs: number; delta: number }> = {
  args: ["resendMs","delta"],
  parts: [include.opening, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_delta=tonumber(ARGV[2])\nlocal a=tonumber(redis.call(\"GET\",KEYS[1])or\"0\")+ARGS_delta\nlocal __LARGEST_SAFE_INTEGER=2^53-1\nif math.abs(a)>__LARGEST_SAFE_INTEGER then\nreturn\"overflow\"end\n", include.text_number_0, "redis.call(\"SET\",KEYS[1],text_number(a))\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"value\",a})end)\n", include.closing],
  sha: "fa1569ae19c319aa656b87702ede7d22fa28ab89",
  keyLockingSha: "1016ebab95c16e3e881ba207f4dc4bc8a399cd84",
};

export const counterGet: Script<Record<string, never>> = {
  args: [],
  parts: [include.opening, include.text_reply_0, include.text_join_0, include.text_number_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"value\",redis.call(\"GET\",KEYS[1])or\"0\"})\n", include.closing],
  sha: "7ad3fc751c40983974126b65752dcaf6cd3bb321",
  keyLockingSha: "65c22b1a1d56734059c71f1c7f70df137d52d0ae",
};

export const counterSet: Script<{ resendMs: number; value: string; expected: string }> = {
  args: ["resendMs","value","expected"],
  parts: [include.opening, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_expected=ARGV[3]\nif ARGS_expected~=\"any\"and(redis.call(\"GET\",KEYS[1])or\"0\")~=ARGS_expected then\nreturn\"differs\"end\nlocal ARGS_value=ARGV[2]\nredis.call(\"SET\",KEYS[1],ARGS_value)\nreturn\"set\"end)\n", include.closing],
  sha: "9d687a37869d326377776e5aa2f5f5281bffce89",
  keyLockingSha: "a6ee477843878149efbc0c7caef72991da328f0f",
};

export const inventoryCancel: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["resendMs","stamp","insists","id","stock"],
  parts: [include.opening, include.replay_0_0, include.sales_0_0, include.clock_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, include.reservations_0_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "local ARGS_id=ARGV[4]\n", include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_3, include.sales_read_0, include.order_change_5, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_6, "local ARGS_stock=tonumber(ARGV[5])\n", include.order_change_11, include.sales_write_0, include.order_change_13, include.stamp_note_0, include.order_change_14, "return order_change(function(a,b)\nif b then\n", include.sales_reply_0, "return sales_reply(b)end\n", include.reservations_find_0, include.reservations__parsed_0, include.reservations_find_2, "local c=reservations_find(ARGS_id)\nreturn\"cancelled\",c and function()\n", include.reservations_remove_0, include.reservations_members_of_0, include.reservations_bits_in_0, include.reservations__add_members_5, include.reservations__bit_prefix_0, include.reservations__add_members_7, include.reservations_remove_2, "reservations_remove({c})end end)\n", include.closing],
  sha: "3ef31175370dadace9a81c259d65fc630f47afe0",
  keyLockingSha: "2e1fe6b2630b7bd5341e2845f416c1b1a7354f08",
};

export const inventoryClear: Script<{ resendMs: number; stamp: number; insists: boolean }> = {
  args: ["resendMs","stamp","insists"],
  parts: [include.opening, include.replay_0_0, include.sales_0_0, include.clock_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, "local __reservations_key,__cleared_key=KEYS[2],KEYS[3]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function(a)\n", include.sales_read_0, "local b=math.max(tonumber(a or\"0\"),sales_read().changed)\n", include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.text_number_0, "if not(stamp.is_recent and stamp_follows(b))then\n", include.stamp_late_0, include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, include.stamp_late_1, "return stamp_late(b)end\nredis.call(\"UNLINK\",sales.key,__reservations_key)\n", include.stamp_note_0, "stamp_note(__cleared_key,b)\nreturn\"cleared\"end,__cleared_key)\n", include.closing],
  sha: "d41cfe046edc3b8b2054159b22cdecedcd2b91ea",
  keyLockingSha: "e0e490ddd980a48b6d8de1075b89b164c1ef7924",
};

export const inventoryConfirm: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["resendMs","stamp","insists","id","stock"],
  parts: [include.opening, include.replay_0_0, include.sales_0_0, include.clock_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, include.reservations_0_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "local ARGS_id=ARGV[4]\n", include.sales_write_0, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_3, include.sales_read_0, include.order_change_5, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_6, "local ARGS_stock=tonumber(ARGV[5])\n", include.order_change_11, include.order_change_13, include.stamp_note_0, include.order_change_14, "return order_change(function(a,b)\n", include.sales_reply_0, "if b then\nreturn sales_reply(b)end\n", include.reservations_find_0, include.reservations__parsed_0, include.reservations_find_2, "local c=reservations_find(ARGS_id)\nif not(c and c.is_live)then\nreturn\"expired\"end\nreturn sales_reply({status=\"confirmed\",units=c.units}),function()\nlocal function sales_confirm(a,b)\n", include.sales__record_0, include.sales_sold_to_0, include.sales__record_4, "sales__record(a,b,\"confirmed\",b.units)end\nsales_confirm(a,c)\n", include.reservations_remove_0, include.reservations_members_of_0, include.reservations_bits_in_0, include.reservations__add_members_5, include.reservations__bit_prefix_0, include.reservations__add_members_7, include.reservations_remove_2, "reservations_remove({c})end end)\n", include.closing],
  sha: "2609f34098faafd92ac05462aa4d68c877adc6f6",
  keyLockingSha: "b1af13bbeaca1b17cdcfc0f2b8ac84243382f996",
};

export const inventoryPeek: Script<{ stock: number; stamp: number }> = {
  args: ["stock","stamp"],
  parts: [include.opening, include.clock_0_0, include.reservations_0_0, include.sales_0_0, include.sales_read_0, "local __totals=sales_read()\nlocal ARGS_stock=tonumber(ARGV[1])\nlocal ARGS_stamp=tonumber(ARGV[2])\n", include.text_number_0, "if ARGS_stock>=0 and __totals.stock>=0 and ARGS_stock~=__totals.stock and ARGS_stamp>=__totals.changed then\nlocal a=math.max(__totals.changed,math.min(ARGS_stamp,clock.micros))\nredis.pcall(\"HSET\",sales.key,\"stock\",text_number(ARGS_stock),\"changed\",text_number(a))end\n", include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, include.reservations_live_units_0, include.reservations__bit_prefix_0, include.reservations_live_units_2, "return text_reply({\"levels\",__totals.stock,reservations_live_units(reservations.ALL,__totals.bits),__totals.sold,})\n", include.closing],
  sha: "299b12b7265a91bcf3484637e232d9961c6610bf",
  keyLockingSha: "d4ca311b0480fb734f9d323ee10116fbc9cc6b7c",
};

export const inventoryRefund: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["resendMs","stamp","insists","id","stock"],
  parts: [include.opening, include.replay_0_0, include.sales_0_0, include.clock_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.sales_write_0, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.text_reply_0, include.text_reply_1, include.stamp_late_1, include.order_change_3, include.sales_read_0, "local ARGS_id=ARGV[4]\n", include.order_change_5, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_6, "local ARGS_stock=tonumber(ARGV[5])\n", include.order_change_11, include.order_change_13, include.stamp_note_0, include.order_change_14, "return order_change(function(a,b)\nif not b then\nreturn\"not-sold\"end\nreturn\"refunded\",b.status==\"confirmed\"and function()\nlocal function sales_refund(a,b)\n", include.sales__record_0, include.sales_sold_to_0, include.sales__record_4, "sales__record(a,b,\"refunded\",-b.units)end\nsales_refund(a,b)end end)\n", include.closing],
  sha: "91e00f5d97ce77e3ca3022a2057113a2485b16be",
  keyLockingSha: "8a4728a9ba93899e9c803567bb3a1dc7c9b032f6",
};

export const inventoryReserve: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number; units: number; owner: string; perOwner: number; ttlMs: number }> = {
  args: ["resendMs","stamp","insists","id","stock","units","owner","perOwner","ttlMs"],
  parts: [include.opening, include.clock_0_0, include.replay_0_0, include.sales_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, include.reservations_0_0, "local ARGS_id=ARGV[4]\nlocal ARGS_units=tonumber(ARGV[6])\nlocal ARGS_owner=ARGV[7]\nlocal ARGS_ttl_ms=tonumber(ARGV[9])\nlocal __wanted={id=ARGS_id,units=ARGS_units,owner=ARGS_owner,expiry=clock.now+ARGS_ttl_ms}\n", include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "local ARGS_stock=tonumber(ARGV[5])\n", include.sales_write_0, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_3, include.sales_read_0, include.order_change_5, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_6, include.order_change_11, include.order_change_13, include.stamp_note_0, include.order_change_14, "local __reply=order_change(function(a,b,c)\nif b then\n", include.sales_reply_0, "return sales_reply(b)end\n", include.reservations__parsed_0, include.reservations_find_0, include.reservations_find_2, "local d=reservations_find(ARGS_id)\nlocal function __reserved(a)\nreturn text_reply({\"reserved\",a.units,a.expiry})end\n", include.reservations_bits_in_0, include.reservations__bit_prefix_0, include.reservations_members_of_0, include.reservations__add_members_5, include.reservations__add_members_7, "local function reservations_add(a)\nlocal b={}\nfor c,d in ipairs(reservations_members_of({a}))do\nb[2*c-1]=\"0\"\nb[2*c]=d end\nredis.call(\"ZADD\",reservations.key,unpack(b))end\n", include.reservations_remove_0, include.reservations_remove_2, "if d and d.is_live then\nlocal function __renew(a,b)\nif a.units~=__wanted.units or a.owner~=__wanted.owner then\nreturn\"mismatch\"end\nlocal c=math.abs(__wanted.expiry-a.expiry)\nif c==0 or(b and c<1000)then\nreturn __reserved(a)end\nreturn __reserved(__wanted),function()\nreservations_add(__wanted)\nreservations_remove({a})end end\nreturn __renew(d,c)end\nlocal function __reserve(a,b)\n", include.reservations_live_units_0, include.reservations_live_units_2, "if ARGS_units>ARGS_stock-a.sold-reservations_live_units(reservations.ALL,a.bits)then\nreturn\"sold-out\"end\nlocal function __is_over_limit(a)\nlocal ARGS_per_owner=tonumber(ARGV[8])\nif ARGS_per_owner==0 then\nreturn false end\n", include.sales_sold_to_0, "local b=sales_sold_to(ARGS_owner)+reservations_live_units(ARGS_owner,a.bits)\nreturn ARGS_units>ARGS_per_owner-b end\nif __is_over_limit(a)then\nreturn\"over-limit\"end\nlocal function reservations_some_expired()\nlocal a=\"(until:\"..text_number(clock.now+1)\nlocal b=redis.call(\"ZRANGEBYLEX\",reservations.key,\"[until:\",a,\"LIMIT\",\"0\",tostring(25))\nlocal c={}\nfor d,e in ipairs(b)do\nlocal f,g,h,i=e:match(\"^until:(%d+):(%x+):(%d+):(%x*)$\")\nc[d]=reservations__parsed(g,f,h,i)end\nreturn c end\nlocal c=reservations_some_expired()\nlocal function __has_room(a,b)\nlocal c=#reservations_members_of({__wanted})-#reservations_members_of(b)\nreturn a.sales+redis.call(\"ZCARD\",reservations.key)+c<=500000 end\nif not __has_room(a,c)then\nreturn\"full\"end\nc[#c+1]=b\nreturn __reserved(__wanted),function()\nlocal d=reservations_bits_in(ARGS_units)\nif d>a.bits then\nsales_write({bits=d,stock=ARGS_stock})end\nreservations_add(__wanted)\nreservations_remove(c)end end\nreturn __reserve(a,d)end)\nreturn text_reply({__reply,clock.now})\n", include.closing],
  sha: "53e08b2c3579a7becbca0627bd66244cb5787f0a",
  keyLockingSha: "708320d157d28094cc027d11ec3e952a75537e60",
};

export const latchCountDown: Script<{ count: number; keepMs: number; id: string }> = {
  args: ["count","keepMs","id"],
  parts: [include.opening, "local ARGS_count=tonumber(ARGV[1])\n", include.text_number_0, include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, include.latch_use_0, include.latch_use_2, "local ARGS_keep_ms=tonumber(ARGV[2])\n", include.latch_use_5, "local ARGS_id=ARGV[3]\nreturn latch_use(ARGS_id,function(a,b)\nif a>0 and not b then\na=a-1\nb=text_number(a)\nredis.call(\"HSET\",KEYS[1],\"count\",text_number(ARGS_count),\"left\",b,ARGS_id,b)end\nreturn b==\"0\"and\"last\"or text_reply({\"counted\",a})end)\n", include.closing],
  sha: "33b33fa1d6613be0440bf35bd37bcd4706ed8f41",
  keyLockingSha: "fcefa8b5cb397ba9da92c43a1034c0b27df983f3",
};

export const latchPoll: Script<{ count: number; keepMs: number }> = {
  args: ["count","keepMs"],
  parts: [include.opening, include.text_number_0, include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, include.latch_use_0, "local ARGS_count=tonumber(ARGV[1])\n", include.latch_use_2, "local ARGS_keep_ms=tonumber(ARGV[2])\n", include.latch_use_5, "return latch_use(\"left\",function(a)\nreturn text_reply({\"left\",a})end)\n", include.closing],
  sha: "2d1132b3c3e0ab0d5b7c5ccfce96de5396c4041d",
  keyLockingSha: "490b1e709d5cdd7ebaacb1b4fd5df9609171a0b1",
};

export const mapDelete: Script<{ resendMs: number; field: string }> = {
  args: ["resendMs","field"],
  parts: [include.opening, include.clock_0_0, include.map_0_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_field=ARGV[2]\nlocal a=redis.call(\"HGET\",map.values,ARGS_field)\nif a then\n", include.text_number_0, include.map_remove_0, include.map_sizes_0, include.map_remove_3, "map_remove({ARGS_field})\n", include.map_fit_life_0, "map_fit_life()end\n", include.map_live_value_0, "return map_live_value(a)and\"deleted\"or\"absent\"end)\n", include.closing],
  sha: "52170999296e5c403f921b5c1e15f4a3da2dab83",
  keyLockingSha: "35cb82772c47803468d1714504704cac097eb077",
};

export const mapEntries: Script<{ after: string }> = {
  args: ["after"],
  parts: [include.opening, include.clock_0_0, include.map_0_0, include.page_0_0, include.text_number_0, include.map_sizes_0, "local function __find_live()\nlocal ARGS_after=ARGV[1]\nlocal a,b={},ARGS_after\n", include.map_sort_out_0, include.map_remove_0, include.map_remove_3, "for c=0,5 do\nlocal d=c==0 and 50+1 or 1000\nlocal e=b==\"\"and\"-\"or\"(\"..b\nlocal f=redis.call(\"ZRANGEBYLEX\",map.order,e,\"+\",\"LIMIT\",\"0\",text_number(d))\nlocal g,h=map_sort_out(f)\nmap_remove(h)\nfor i,j in ipairs(g)do\nif#a==50 then\nreturn a,a[#a]end\na[#a+1]=j end\nif#f<d then\nreturn a,\"\"end\nb=f[#f]end\nreturn a,b end\nlocal __fields,__mark=__find_live()\n", include.page_reply_0, include.text_concat_0, include.page_reply_1, "if#__fields==0 then\nreturn page_reply(__mark)end\nlocal function __count_fitting(a)\nlocal b,c=map_sizes(a)\nlocal d,e,f=0,0,{}\nwhile d<#a and e<page.FULL_BYTES do\nd=d+1\nlocal g,h=a[d],b[d]\nif not h then\n", include.map_size_of_0, "h=map_size_of(g,redis.call(\"HSTRLEN\",map.values,g))\nc=c+h\nf[#f+1],f[#f+2]=\"#\"..g,text_number(h)end\ne=e+tonumber(h)end\nif#f>0 then\nredis.pcall(\"HSET\",map.values,map.TOTAL,text_number(c),unpack(f))end\nreturn d end\nlocal __count=__count_fitting(__fields)\n", include.page_is_full_0, include.map_live_value_0, "for a,b in ipairs(redis.call(\"HMGET\",map.values,unpack(__fields,1,__count)))do\nif page_is_full()then\nreturn page_reply(__fields[a-1])end\nlocal c=map_live_value(b)\nif c then\n", include.page_add_0, "page_add(__fields[a],c)end end\nreturn page_reply(__count<#__fields and __fields[__count]or __mark)\n", include.closing],
  sha: "d8bd7b97966b414f4b9f18a38a0d5403392a5e45",
  keyLockingSha: "dd2fdd184d0a4a9dc841ee9ab3f2eaa627fd2f20",
};

export const mapGet: Script<{ field: string }> = {
  args: ["field"],
  parts: [include.opening, include.clock_0_0, include.map_0_0, include.map_live_value_0, "local ARGS_field=ARGV[1]\nlocal __value=map_live_value(redis.call(\"HGET\",map.values,ARGS_field))\nreturn __value and\"value\\n\"..__value or\"absent\"\n", include.closing],
  sha: "6730adb1edc2caecca7f9505e3a9491adda2b6e3",
  keyLockingSha: "25c3a3b75f15cbe8761d55f4e9787a74c76eb4a1",
};

export const mapSet: Script<{ resendMs: number; field: string; ttlMs: number; value: string }> = {
  args: ["resendMs","field","ttlMs","value"],
  parts: [include.opening, include.clock_0_0, include.map_0_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\n", include.text_number_0, "local ARGS_ttl_ms=tonumber(ARGV[3])\nlocal a=text_number(ARGS_ttl_ms>0 and clock.now+ARGS_ttl_ms or 9999999999999)\nlocal ARGS_value=ARGV[4]\nlocal b=a..\" \"..ARGS_value\n", include.map_size_of_0, "local ARGS_field=ARGV[2]\nlocal c=map_size_of(ARGS_field,#b)\n", include.map_sizes_0, include.map_remove_0, include.map_remove_3, include.map_sweep_0, include.map_sweep_3, "map_sweep()\nlocal function __total_with(a)\nlocal b,c=map_sizes({ARGS_field})\nlocal d=a-tonumber(b[1]or\"0\")\nreturn(d<=0 or c+d<=75e6)and c+d end\nlocal function __make_room(a)\nfor b=1,26 do\nif not map_sweep(1000)then\nbreak end\nlocal c=__total_with(a)\nif c then\nreturn c end end\nlocal function __forget_removed()\nlocal a=redis.call(\"HGET\",map.values,map.CURSOR)or\"0\"\nlocal b=redis.call(\"HSCAN\",map.values,a,\"MATCH\",\"#*\",\"COUNT\",text_number(1000))\nredis.call(\"HSET\",map.values,map.CURSOR,b[1])\nlocal c={}\nfor d=1,math.min(#b[2],4*1000),2 do\nc[#c+1]=b[2][d]:sub(2)end\n", include.map_sort_out_0, "local d,e=map_sort_out(c)\nmap_remove(e)end\n__forget_removed()\nreturn __total_with(a)end\nlocal d=__total_with(c)or __make_room(c)\nif not d then\nreturn\"full\"end\nlocal e={\"#\"..ARGS_field,text_number(c),map.TOTAL,text_number(d)}\nredis.call(\"HSET\",map.values,ARGS_field,b,unpack(e))\nif redis.call(\"ZADD\",map.expiries,a,ARGS_field)==1 then\nredis.call(\"ZADD\",map.order,\"0\",ARGS_field)end\n", include.map_fit_life_0, "map_fit_life()\nreturn\"set\"end)\n", include.closing],
  sha: "7afea68f58fa0319f359f25a6dedce5c91db848a",
  keyLockingSha: "8b383c51be758d61f8e48af6e8f12538c7d4c895",
};

export const mapSize: Script<Record<string, never>> = {
  args: [],
  parts: [include.opening, include.clock_0_0, include.map_0_0, include.text_number_0, include.map_sweep_0, include.map_remove_0, include.map_sizes_0, include.map_remove_3, include.map_sweep_3, "map_sweep()\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"size\",redis.call(\"ZCOUNT\",map.expiries,text_number(clock.now+1),\"+inf\")})\n", include.closing],
  sha: "4135d7d368210259861ee0e1e9a7b6f7f5b02d51",
  keyLockingSha: "543decc7e77ff70f9c6b2b95c1d10997728bcc3f",
};

export const rateAcquire: Script<{ resendMs: number; limit: number; perMs: number; permits: number; keepsRefusal: boolean }> = {
  args: ["resendMs","limit","perMs","permits","keepsRefusal"],
  parts: [include.opening, include.clock_0_0, include.replay_0_0, include.window_1_0, "local __log=KEYS[1]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_per_ms=tonumber(ARGV[3])\n", include.text_number_0, include.window__read_grants_0, include.window__find_ends_1, "local ARGS_limit=tonumber(ARGV[2])\n", include.window_read_2, "local a,b,c=window_read()\nlocal ARGS_permits=tonumber(ARGV[4])\n", include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "if ARGS_permits>a then\n", include.window_ms_until_free_0, include.window_freeing_0, include.window_ms_until_free_1, "local d=window_ms_until_free(b,ARGS_permits-a)\nlocal ARGS_keeps_refusal=ARGV[5]==\"1\"\nreturn text_reply({\"refused\",math.max(0,a),d}),not ARGS_keeps_refusal end\nlocal d=math.max(clock.micros,c.at+1)\n", include.window_member_0, "redis.call(\"ZADD\",__log,text_number(d),window_member(c.after,c.after+ARGS_permits))\nredis.call(\"PEXPIRE\",__log,text_number(ARGS_per_ms+(d-clock.micros)/1000+1000))\nreturn text_reply({\"allowed\",a-ARGS_permits})end)\n", include.closing],
  sha: "1311d8b5b2d9ca11c5e74ecfffa4c7761b30ce5c",
  keyLockingSha: "2dc9fd16bb3b5da3f10b6b160d13222f46f3db64",
};

export const ratePeek: Script<{ limit: number; perMs: number }> = {
  args: ["limit","perMs"],
  parts: [include.opening, include.clock_0_0, include.window_1_0, "local ARGS_per_ms=tonumber(ARGV[2])\n", include.text_number_0, include.window__read_grants_0, include.window__find_ends_1, "local ARGS_limit=tonumber(ARGV[1])\n", include.window_read_2, "local __left,__oldest,__newest=window_read()\n", include.window_ms_until_free_0, include.window_freeing_0, include.window_ms_until_free_1, "local __room_in=__left<1 and window_ms_until_free(__oldest,1-__left)or 0\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"room\",math.max(0,__left),__room_in,__newest.at,clock.now})\n", include.closing],
  sha: "6bfbf4733ddf098699686b1aed5355e190d1d5da",
  keyLockingSha: "97ef9df1929ae22ac6f69abad582b83b17e08c3a",
};

export const rateRefund: Script<{ resendMs: number; limit: number; perMs: number; permits: number; upTo: number; askedAt: number; settles: boolean }> = {
  args: ["resendMs","limit","perMs","permits","upTo","askedAt","settles"],
  parts: [include.opening, include.clock_0_0, include.replay_0_0, include.window_1_0, "local __log=KEYS[1]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\n", include.text_number_0, include.window__read_grants_0, "local ARGS_per_ms=tonumber(ARGV[3])\n", include.window__find_ends_1, "local ARGS_limit=tonumber(ARGV[2])\n", include.window_read_2, "local a,b,c=window_read()\nlocal ARGS_asked_at=tonumber(ARGV[6])\nlocal d=clock.now>=ARGS_asked_at+replay.RECEIPT_LIFE_MS\n", include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "if not b or d then\nreturn text_reply({\"refunded\",0,math.max(0,a)})end\nlocal ARGS_up_to=tonumber(ARGV[5])\nlocal function __permits_seen(a)\nlocal b=redis.call(\"ZCOUNT\",__log,text_number(a.at),text_number(ARGS_up_to))\nif b==0 then\nreturn 0,true end\nlocal c=window_grant_at(a.rank+math.min(b,25000)-1)\nreturn window_permits_in(a,c),b<25000 end\nlocal e,f=__permits_seen(b)\nlocal ARGS_permits=tonumber(ARGV[4])\nlocal ARGS_settles=ARGV[7]==\"1\"\nif e<ARGS_permits and f and c.at>ARGS_up_to and not ARGS_settles then\nreturn text_reply({\"moved\",c.at,clock.now}),true end\nlocal g=math.min(ARGS_permits,e)\nif g>0 then\nlocal function __remove_from(a,b)\n", include.window_freeing_0, "local c=window_freeing(a,b)\nlocal d=window_permits_in(a,c)-b\nif d==0 then\nredis.call(\"ZREMRANGEBYSCORE\",__log,text_number(a.at),text_number(c.at))\nreturn end\nredis.call(\"ZREMRANGEBYSCORE\",__log,text_number(a.at),text_number(c.at-1))\n", include.window_member_0, "redis.call(\"ZADD\",__log,text_number(c.at),window_member(c.after-d,c.after))\nredis.call(\"ZREM\",__log,window_member(c.before,c.after))end\n__remove_from(b,g)end\nreturn text_reply({\"refunded\",g,math.max(0,a+g)})end)\n", include.closing],
  sha: "0422037c86593eb5d3879c573c947b36be2106a1",
  keyLockingSha: "b7c1fcc242a8262fa47ad340fe458a572e4671b6",
};

export const rateReset: Script<{ resendMs: number; upTo: number }> = {
  args: ["resendMs","upTo"],
  parts: [include.opening, include.replay_0_0, "local __log=KEYS[1]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\n", include.text_number_0, "local ARGS_up_to=tonumber(ARGV[2])\nlocal a=redis.call(\"ZCOUNT\",__log,\"-inf\",text_number(ARGS_up_to))\nif a>0 then\nredis.call(\"ZREMRANGEBYRANK\",__log,\"0\",text_number(math.min(a,25000)-1))end\nif a>25000 then\nreturn\"more\",true end\nreturn\"cleared\"end)\n", include.closing],
  sha: "d8ce637a8fe95e76198ac1bce1195edb79af0832",
  keyLockingSha: "4b13e360c928622cc71c9145c27ff943268bc442",
};

export const topicPublish: Script<{ resendMs: number; retain: string; value: string }> = {
  args: ["resendMs","retain","value"],
  parts: [include.opening, include.ledger_0_0, include.replay_0_0, include.stream_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function(a)\n", include.stream_last_0, include.stream_field_0, include.stream_last_2, "local b,c=stream_last()\nlocal ARGS_retain=ARGV[2]\nlocal __DEFAULT_RETAIN=\"1000\"\nlocal d=ARGS_retain~=\"0\"and ARGS_retain or c or __DEFAULT_RETAIN\n", include.text_number_0, "local function __first_id()\nlocal a=redis.call(\"TIME\")\nreturn text_number(a[1]*1000+math.floor(a[2]/1000))..\"-1\"end\n", include.stream_split_0, include.stream_id_after_0, "local e=b==stream.BEFORE_FIRST and __first_id()or stream_id_after(b)\nlocal f,g=stream_split(e)\n", include.ledger_parse_0, "local h=ledger_parse(a,f)\nlocal function ledger_add(a,b,c)\nlocal d=a.runs[#a.runs]\nlocal ledger__RUN_BYTES=1024*1024\nif d and d.bytes>0 and c>0 and d.bytes+c<=ledger__RUN_BYTES then\nd.last,d.bytes=b,d.bytes+c elseif d and d.bytes+c==0 then\nd.last=b else\na.runs[#a.runs+1]={last=b,bytes=c}end end\nlocal function __catch_up(a,b)\nlocal c=a.runs[#a.runs]\nif b~=(c and c.last or 0)then\na.first=b-redis.call(\"XLEN\",stream.key)+1\na.runs=c and c.last<b and a.runs or{}\nledger_add(a,b,0)end end\n__catch_up(h,g-1)\nlocal ARGS_value=ARGV[3]\nledger_add(h,g,#ARGS_value+48)\nlocal function ledger_first_within(a,b)\nlocal c=0\nfor d=#a.runs,1,-1 do\nc=c+a.runs[d].bytes\nif c>b then\nreturn a.runs[d].last+1 end end\nreturn a.first end\nlocal i=math.max(h.first,g-tonumber(d)+1,ledger_first_within(h,75e6))\nh.first=math.min(i,h.first+25000)\nlocal j=text_number(g-h.first+1)\nredis.call(\"XADD\",stream.key,\"MAXLEN\",j,e,\"value\",ARGS_value,\"retain\",d)\n", include.text_concat_0, include.text_join_0, include.text_join_3, include.text_join_4, "local function ledger_save(a)\nlocal b={text_join({a.began,a.first},\" \")}\nfor c,d in ipairs(a.runs)do\nif d.last>=a.first then\nb[#b+1]=text_join({d.last,d.bytes},\" \")end end\nredis.call(\"SET\",ledger.key,text_concat(b,\";\"))end\nledger_save(h)\n", include.text_reply_0, include.text_reply_1, "return text_reply({\"published\",e})end,ledger.key)\n", include.closing],
  sha: "7317e2e9f5fc212371f842e1f56a273b4c2c1f98",
  keyLockingSha: "f288c6bbbbc45a9f1f0114e1e611fe622ed7323d",
};

export const topicRead: Script<{ after: string; most: number }> = {
  args: ["after","most"],
  parts: [include.opening, include.ledger_0_0, include.page_0_0, include.stream_0_0, "local ARGS_after=ARGV[1]\nlocal __after,__largest,__book=ARGS_after,1,nil\n", include.page_reply_0, include.text_concat_0, include.page_reply_1, include.stream_field_0, "if __after==\"now\"then\n", include.stream_last_0, include.stream_last_2, "return page_reply((stream_last()))end\n", include.stream_split_0, include.text_number_0, include.stream_id_after_0, "local function __next_batch()\nlocal a,b=stream_split(__after)\n", include.ledger_parse_0, "__book=__book or ledger_parse(redis.call(\"GET\",ledger.key),a)\nlocal function ledger_run_of(a,b)\nfor c,d in ipairs(a.runs)do\nif d.last>=b then\nreturn d end end end\nlocal c=ledger_run_of(__book,b+1)\nlocal d=c and c.last-b or math.huge\nif c and c.bytes>0 then\nreturn d+(c==__book.runs[#__book.runs]and 1 or 0)end\nlocal e=math.ceil((page.FULL_BYTES-page.bytes)/__largest)\nreturn math.min(d,e,#page.fields,50)end\nlocal ARGS_most=tonumber(ARGV[2])\n", include.page_is_full_0, "local function __follows(a)\nif __after==stream.BEFORE_FIRST then\nreturn a:match(\"%-1$\")end\nreturn __after==\"oldest\"or a==stream_id_after(__after)end\n", include.page_add_0, "repeat\nlocal a=__after==\"oldest\"and\"-\"or stream_id_after(__after)\nlocal b=math.min(#page.fields==0 and 3 or __next_batch(),ARGS_most-#page.fields)\nlocal c=redis.call(\"XRANGE\",stream.key,a,\"+\",\"COUNT\",text_number(b))\nfor d,e in ipairs(c)do\nif page_is_full()then\nbreak elseif not __follows(e[1])then\nreturn\"missed\"end\nlocal f=stream_field(e,\"value\")\n__after,__largest=e[1],math.max(__largest,#f)\npage_add(__after,f)end until#c<b or#page.fields==ARGS_most or page_is_full()\nreturn page_reply(__after==\"oldest\"and stream.BEFORE_FIRST or __after)\n", include.closing],
  sha: "058be34c9d97e2a7d5ff4c64a9324c845850432f",
  keyLockingSha: "fe02cd279e963273ceb22a2c57ab0afd99a84553",
};
