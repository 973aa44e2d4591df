// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const bloomAdd: Script<{ settings: string; positions: string; resendMs: number }> = {
  args: ["settings","positions","resendMs"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[3])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_settings=ARGV[1]\n", include.bloom_check_0, include.bloom_check_2, "local a,b=bloom_check()\nif not a then\nredis.call(\"SET\",KEYS[2],ARGS_settings)end\n", include.bloom_visit_0, "local ARGS_positions=ARGV[2]\n", include.bloom_visit_7, include.text_concat_0, include.bloom_visit_14, "return b or bloom_visit(true)end)\n", include.closing],
  sha: "d02e6b7e61336516d218fca67f9b7576220ec32c",
  keyLockingSha: "363d26399d015ada770e6fe0e77bf91ec7c56821",
};

export const bloomHas: Script<{ settings: string; positions: string }> = {
  args: ["settings","positions"],
  parts: [include.lateness_refusal_0, include.bloom_check_0, "local ARGS_settings=ARGV[1]\n", include.bloom_check_2, "local ___,__refusal=bloom_check()\n", include.bloom_visit_0, "local ARGS_positions=ARGV[2]\n", include.bloom_visit_7, include.text_concat_0, include.bloom_visit_14, "return __refusal or bloom_visit(false)\n", include.closing],
  sha: "fbca413dfc5d108525a0d65df33fbd049feb481c",
  keyLockingSha: "782a3f384bee738f8d7a12187c6068a2a93906f8",
};

export const counterAdd: Script<{ resendMs: number; delta: number }> = {
  args: ["resendMs","delta"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_delta=tonumber(ARGV[2])\nlocal a=tonumber(redis.call(\"GET\",KEYS[1])or\"0\")+ARGS_delta\nlocal __LARGEST_SAFE_INTEGER=2^53-1\nif math.abs(a)>__LARGEST_SAFE_INTEGER then\nreturn\"overflow\"end\n", include.text_number_0, "redis.call(\"SET\",KEYS[1],text_number(a))\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"value\",a})end)\n", include.closing],
  sha: "f40364c48dd15f023d39051f34877610d564da9f",
  keyLockingSha: "2a6815aa3c01356dc64154e0871d28b20d7417f1",
};

export const counterGet: Script<Record<string, never>> = {
  args: [],
  parts: [include.lateness_refusal_0, include.text_reply_0, include.text_join_0, include.text_number_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"value\",redis.call(\"GET\",KEYS[1])or\"0\"})\n", include.closing],
  sha: "4639050ab447645679799ac785de76eb7381ec8e",
  keyLockingSha: "bc6bd1566a8fe1284e5a8eaf22289225ac2864b6",
};

export const counterSet: Script<{ resendMs: number; value: string; expected: string }> = {
  args: ["resendMs","value","expected"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_expected=ARGV[3]\nif ARGS_expected~=\"any\"and(redis.call(\"GET\",KEYS[1])or\"0\")~=ARGS_expected then\nreturn\"differs\"end\nlocal ARGS_value=ARGV[2]\nredis.call(\"SET\",KEYS[1],ARGS_value)\nreturn\"set\"end)\n", include.closing],
  sha: "654a42b1cba1737b0bfedc8153164600a596bf83",
  keyLockingSha: "218f2f91842c2331e96b636a3ad928d1909235d7",
};

export const inventoryCancel: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["resendMs","stamp","insists","id","stock"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.sales_0_0, include.clock_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, include.reservations_0_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "local ARGS_id=ARGV[4]\n", include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_3, include.sales_read_0, include.order_change_5, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_6, "local ARGS_stock=tonumber(ARGV[5])\n", include.order_change_11, include.sales_write_0, include.order_change_13, include.stamp_note_0, include.order_change_14, "return order_change(function(a,b)\nif b then\n", include.sales_reply_0, "return sales_reply(b)end\n", include.reservations_find_0, include.reservations__parsed_0, include.reservations_find_2, "local c=reservations_find(ARGS_id)\nreturn\"cancelled\",c and function()\n", include.reservations_remove_0, include.reservations_members_of_0, include.reservations_bits_in_0, include.reservations__add_members_5, include.reservations__bit_prefix_0, include.reservations__add_members_7, include.reservations_remove_2, "reservations_remove({c})end end)\n", include.closing],
  sha: "e2fc49844def72ec2a78352aae0cf5e368d16335",
  keyLockingSha: "9b8fc73f78c67197072d7150041a21fd3ec5bc5a",
};

export const inventoryClear: Script<{ resendMs: number; stamp: number; insists: boolean }> = {
  args: ["resendMs","stamp","insists"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.sales_0_0, include.clock_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, "local __reservations_key,__cleared_key=KEYS[2],KEYS[3]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function(a)\n", include.sales_read_0, "local b=math.max(tonumber(a or\"0\"),sales_read().changed)\n", include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.text_number_0, "if not(stamp.is_recent and stamp_follows(b))then\n", include.stamp_late_0, include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, include.stamp_late_1, "return stamp_late(b)end\nredis.call(\"UNLINK\",sales.key,__reservations_key)\n", include.stamp_note_0, "stamp_note(__cleared_key,b)\nreturn\"cleared\"end,__cleared_key)\n", include.closing],
  sha: "95552aace067f77d5e4c923567947b7e27f56460",
  keyLockingSha: "fe45ea999933166372a8af71faf60b5fa9d0bbae",
};

export const inventoryConfirm: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["resendMs","stamp","insists","id","stock"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.sales_0_0, include.clock_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, include.reservations_0_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "local ARGS_id=ARGV[4]\n", include.sales_write_0, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_3, include.sales_read_0, include.order_change_5, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_6, "local ARGS_stock=tonumber(ARGV[5])\n", include.order_change_11, include.order_change_13, include.stamp_note_0, include.order_change_14, "return order_change(function(a,b)\n", include.sales_reply_0, "if b then\nreturn sales_reply(b)end\n", include.reservations_find_0, include.reservations__parsed_0, include.reservations_find_2, "local c=reservations_find(ARGS_id)\nif not(c and c.is_live)then\nreturn\"expired\"end\nreturn sales_reply({status=\"confirmed\",units=c.units}),function()\nlocal function sales_confirm(a,b)\n", include.sales__record_0, include.sales_sold_to_0, include.sales__record_4, "sales__record(a,b,\"confirmed\",b.units)end\nsales_confirm(a,c)\n", include.reservations_remove_0, include.reservations_members_of_0, include.reservations_bits_in_0, include.reservations__add_members_5, include.reservations__bit_prefix_0, include.reservations__add_members_7, include.reservations_remove_2, "reservations_remove({c})end end)\n", include.closing],
  sha: "68dbd19ab7e0eea047df8347700555233205bd48",
  keyLockingSha: "61470046f17b154714499d4ea5d477d981f0e55d",
};

export const inventoryPeek: Script<{ stock: number; stamp: number }> = {
  args: ["stock","stamp"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.reservations_0_0, include.sales_0_0, include.sales_read_0, "local __totals=sales_read()\nlocal ARGS_stock=tonumber(ARGV[1])\nlocal ARGS_stamp=tonumber(ARGV[2])\n", include.text_number_0, "if ARGS_stock>=0 and __totals.stock>=0 and ARGS_stock~=__totals.stock and ARGS_stamp>=__totals.changed then\nlocal a=math.max(__totals.changed,math.min(ARGS_stamp,clock.micros))\nredis.pcall(\"HSET\",sales.key,\"stock\",text_number(ARGS_stock),\"changed\",text_number(a))end\n", include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, include.reservations_live_units_0, include.reservations__bit_prefix_0, include.reservations_live_units_2, "return text_reply({\"levels\",__totals.stock,reservations_live_units(reservations.ALL,__totals.bits),__totals.sold,})\n", include.closing],
  sha: "9d23bbcf88aa1359fd812de8e189d299850a7d28",
  keyLockingSha: "c4614942b1a9a7245fc4a41bb161a170fa581b56",
};

export const inventoryRefund: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["resendMs","stamp","insists","id","stock"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.sales_0_0, include.clock_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.sales_write_0, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.text_reply_0, include.text_reply_1, include.stamp_late_1, include.order_change_3, include.sales_read_0, "local ARGS_id=ARGV[4]\n", include.order_change_5, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_6, "local ARGS_stock=tonumber(ARGV[5])\n", include.order_change_11, include.order_change_13, include.stamp_note_0, include.order_change_14, "return order_change(function(a,b)\nif not b then\nreturn\"not-sold\"end\nreturn\"refunded\",b.status==\"confirmed\"and function()\nlocal function sales_refund(a,b)\n", include.sales__record_0, include.sales_sold_to_0, include.sales__record_4, "sales__record(a,b,\"refunded\",-b.units)end\nsales_refund(a,b)end end)\n", include.closing],
  sha: "2f597e7c719cb0a8c3722b491d000029811c1975",
  keyLockingSha: "daa605b55733506073d71f95506775b59cf3431f",
};

export const inventoryReserve: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number; units: number; owner: string; perOwner: number; ttlMs: number }> = {
  args: ["resendMs","stamp","insists","id","stock","units","owner","perOwner","ttlMs"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.replay_0_0, include.sales_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, include.reservations_0_0, "local ARGS_id=ARGV[4]\nlocal ARGS_units=tonumber(ARGV[6])\nlocal ARGS_owner=ARGV[7]\nlocal ARGS_ttl_ms=tonumber(ARGV[9])\nlocal __wanted={id=ARGS_id,units=ARGS_units,owner=ARGS_owner,expiry=clock.now+ARGS_ttl_ms}\n", include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "local ARGS_stock=tonumber(ARGV[5])\n", include.sales_write_0, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_3, include.sales_read_0, include.order_change_5, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_6, include.order_change_11, include.order_change_13, include.stamp_note_0, include.order_change_14, "local __reply=order_change(function(a,b,c)\nif b then\n", include.sales_reply_0, "return sales_reply(b)end\n", include.reservations__parsed_0, include.reservations_find_0, include.reservations_find_2, "local d=reservations_find(ARGS_id)\nlocal function __reserved(a)\nreturn text_reply({\"reserved\",a.units,a.expiry})end\n", include.reservations_bits_in_0, include.reservations__bit_prefix_0, include.reservations_members_of_0, include.reservations__add_members_5, include.reservations__add_members_7, "local function reservations_add(a)\nlocal b={}\nfor c,d in ipairs(reservations_members_of({a}))do\nb[2*c-1]=\"0\"\nb[2*c]=d end\nredis.call(\"ZADD\",reservations.key,unpack(b))end\n", include.reservations_remove_0, include.reservations_remove_2, "if d and d.is_live then\nlocal function __renew(a,b)\nif a.units~=__wanted.units or a.owner~=__wanted.owner then\nreturn\"mismatch\"end\nlocal c=math.abs(__wanted.expiry-a.expiry)\nif c==0 or(b and c<1000)then\nreturn __reserved(a)end\nreturn __reserved(__wanted),function()\nreservations_add(__wanted)\nreservations_remove({a})end end\nreturn __renew(d,c)end\nlocal function __reserve(a,b)\n", include.reservations_live_units_0, include.reservations_live_units_2, "if ARGS_units>ARGS_stock-a.sold-reservations_live_units(reservations.ALL,a.bits)then\nreturn\"sold-out\"end\nlocal function __is_over_limit(a)\nlocal ARGS_per_owner=tonumber(ARGV[8])\nif ARGS_per_owner==0 then\nreturn false end\n", include.sales_sold_to_0, "local b=sales_sold_to(ARGS_owner)+reservations_live_units(ARGS_owner,a.bits)\nreturn ARGS_units>ARGS_per_owner-b end\nif __is_over_limit(a)then\nreturn\"over-limit\"end\nlocal function reservations_some_expired()\nlocal a=\"(until:\"..text_number(clock.now+1)\nlocal b=redis.call(\"ZRANGEBYLEX\",reservations.key,\"[until:\",a,\"LIMIT\",\"0\",tostring(25))\nlocal c={}\nfor d,e in ipairs(b)do\nlocal f,g,h,i=e:match(\"^until:(%d+):(%x+):(%d+):(%x*)$\")\nc[d]=reservations__parsed(g,f,h,i)end\nreturn c end\nlocal c=reservations_some_expired()\nlocal function __has_room(a,b)\nlocal c=#reservations_members_of({__wanted})-#reservations_members_of(b)\nreturn a.sales+redis.call(\"ZCARD\",reservations.key)+c<=500000 end\nif not __has_room(a,c)then\nreturn\"full\"end\nc[#c+1]=b\nreturn __reserved(__wanted),function()\nlocal d=reservations_bits_in(ARGS_units)\nif d>a.bits then\nsales_write({bits=d,stock=ARGS_stock})end\nreservations_add(__wanted)\nreservations_remove(c)end end\nreturn __reserve(a,d)end)\nreturn text_reply({__reply,clock.now})\n", include.closing],
  sha: "639cfeb2a899f63ac9bd27d590138c23cd70b5fd",
  keyLockingSha: "3a3b562337a012938cf104bc526722e709150088",
};

export const latchCountDown: Script<{ count: number; keepMs: number; id: string }> = {
  args: ["count","keepMs","id"],
  parts: [include.lateness_refusal_0, "local ARGS_count=tonumber(ARGV[1])\n", include.text_number_0, include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, include.latch_use_0, include.latch_use_2, "local ARGS_keep_ms=tonumber(ARGV[2])\n", include.latch_use_5, "local ARGS_id=ARGV[3]\nreturn latch_use(ARGS_id,function(a,b)\nif a>0 and not b then\na=a-1\nb=text_number(a)\nredis.call(\"HSET\",KEYS[1],\"count\",text_number(ARGS_count),\"left\",b,ARGS_id,b)end\nreturn b==\"0\"and\"last\"or text_reply({\"counted\",a})end)\n", include.closing],
  sha: "26e6547b3906d75290efa356e4befadae07a1436",
  keyLockingSha: "98c6eb9d7a63b2943588d05f458f362237825375",
};

export const latchPoll: Script<{ count: number; keepMs: number }> = {
  args: ["count","keepMs"],
  parts: [include.lateness_refusal_0, include.text_number_0, include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, include.latch_use_0, "local ARGS_count=tonumber(ARGV[1])\n", include.latch_use_2, "local ARGS_keep_ms=tonumber(ARGV[2])\n", include.latch_use_5, "return latch_use(\"left\",function(a)\nreturn text_reply({\"left\",a})end)\n", include.closing],
  sha: "c2c28fdd04c1093acec848b175fb31e3df1a0cc5",
  keyLockingSha: "2b67773e52ee1b94266a92b69d54ddfec40d0507",
};

export const mapDelete: Script<{ resendMs: number; field: string }> = {
  args: ["resendMs","field"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_field=ARGV[2]\nlocal a=redis.call(\"HGET\",map.values,ARGS_field)\nif a then\n", include.text_number_0, include.map_remove_0, include.map_sizes_0, include.map_remove_3, "map_remove({ARGS_field})\n", include.map_fit_life_0, "map_fit_life()end\n", include.map_live_value_0, "return map_live_value(a)and\"deleted\"or\"absent\"end)\n", include.closing],
  sha: "cdc11cf6a097547f51789541c113ee1401fbb995",
  keyLockingSha: "23d38ee432388b62bc0285fff2121b1ab5585f09",
};

export const mapEntries: Script<{ after: string }> = {
  args: ["after"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.page_0_0, include.text_number_0, include.map_sizes_0, "local function __find_live()\nlocal ARGS_after=ARGV[1]\nlocal a,b={},ARGS_after\n", include.map_sort_out_0, include.map_remove_0, include.map_remove_3, "for c=0,5 do\nlocal d=c==0 and 50+1 or 1000\nlocal e=b==\"\"and\"-\"or\"(\"..b\nlocal f=redis.call(\"ZRANGEBYLEX\",map.order,e,\"+\",\"LIMIT\",\"0\",text_number(d))\nlocal g,h=map_sort_out(f)\nmap_remove(h)\nfor i,j in ipairs(g)do\nif#a==50 then\nreturn a,a[#a]end\na[#a+1]=j end\nif#f<d then\nreturn a,\"\"end\nb=f[#f]end\nreturn a,b end\nlocal __fields,__mark=__find_live()\n", include.page_reply_0, include.text_concat_0, include.page_reply_1, "if#__fields==0 then\nreturn page_reply(__mark)end\nlocal function __count_fitting(a)\nlocal b,c=map_sizes(a)\nlocal d,e,f=0,0,{}\nwhile d<#a and e<page.FULL_BYTES do\nd=d+1\nlocal g,h=a[d],b[d]\nif not h then\n", include.map_size_of_0, "h=map_size_of(g,redis.call(\"HSTRLEN\",map.values,g))\nc=c+h\nf[#f+1],f[#f+2]=\"#\"..g,text_number(h)end\ne=e+tonumber(h)end\nif#f>0 then\nredis.pcall(\"HSET\",map.values,map.TOTAL,text_number(c),unpack(f))end\nreturn d end\nlocal __count=__count_fitting(__fields)\n", include.page_is_full_0, include.map_live_value_0, "for a,b in ipairs(redis.call(\"HMGET\",map.values,unpack(__fields,1,__count)))do\nif page_is_full()then\nreturn page_reply(__fields[a-1])end\nlocal c=map_live_value(b)\nif c then\n", include.page_add_0, "page_add(__fields[a],c)end end\nreturn page_reply(__count<#__fields and __fields[__count]or __mark)\n", include.closing],
  sha: "0d164f3e5cbbc93ee2c5a05ca91208d230996caa",
  keyLockingSha: "14d3310ea7e99f76b039c618e0bf327405d22c33",
};

export const mapGet: Script<{ field: string }> = {
  args: ["field"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.map_live_value_0, "local ARGS_field=ARGV[1]\nlocal __value=map_live_value(redis.call(\"HGET\",map.values,ARGS_field))\nreturn __value and\"value\\n\"..__value or\"absent\"\n", include.closing],
  sha: "da61d58add7359c0fb4db0bad6f3cd9434693cf1",
  keyLockingSha: "077621710a28ebed2a81ba63b3492d1607213440",
};

export const mapSet: Script<{ resendMs: number; field: string; ttlMs: number; value: string }> = {
  args: ["resendMs","field","ttlMs","value"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\n", include.text_number_0, "local ARGS_ttl_ms=tonumber(ARGV[3])\nlocal a=text_number(ARGS_ttl_ms>0 and clock.now+ARGS_ttl_ms or 9999999999999)\nlocal ARGS_value=ARGV[4]\nlocal b=a..\" \"..ARGS_value\n", include.map_size_of_0, "local ARGS_field=ARGV[2]\nlocal c=map_size_of(ARGS_field,#b)\n", include.map_sizes_0, include.map_remove_0, include.map_remove_3, include.map_sweep_0, include.map_sweep_3, "map_sweep()\nlocal function __total_with(a)\nlocal b,c=map_sizes({ARGS_field})\nlocal d=a-tonumber(b[1]or\"0\")\nreturn(d<=0 or c+d<=75e6)and c+d end\nlocal function __make_room(a)\nfor b=1,26 do\nif not map_sweep(1000)then\nbreak end\nlocal c=__total_with(a)\nif c then\nreturn c end end\nlocal function __forget_removed()\nlocal a=redis.call(\"HGET\",map.values,map.CURSOR)or\"0\"\nlocal b=redis.call(\"HSCAN\",map.values,a,\"MATCH\",\"#*\",\"COUNT\",text_number(1000))\nredis.call(\"HSET\",map.values,map.CURSOR,b[1])\nlocal c={}\nfor d=1,math.min(#b[2],4*1000),2 do\nc[#c+1]=b[2][d]:sub(2)end\n", include.map_sort_out_0, "local d,e=map_sort_out(c)\nmap_remove(e)end\n__forget_removed()\nreturn __total_with(a)end\nlocal d=__total_with(c)or __make_room(c)\nif not d then\nreturn\"full\"end\nlocal e={\"#\"..ARGS_field,text_number(c),map.TOTAL,text_number(d)}\nredis.call(\"HSET\",map.values,ARGS_field,b,unpack(e))\nif redis.call(\"ZADD\",map.expiries,a,ARGS_field)==1 then\nredis.call(\"ZADD\",map.order,\"0\",ARGS_field)end\n", include.map_fit_life_0, "map_fit_life()\nreturn\"set\"end)\n", include.closing],
  sha: "0e8898fdfaffa71e1159437d4f7da673c5d8e3f7",
  keyLockingSha: "9566553f44ee8caaa43d3dacd755df20e93f3be1",
};

export const mapSize: Script<Record<string, never>> = {
  args: [],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.text_number_0, include.map_sweep_0, include.map_remove_0, include.map_sizes_0, include.map_remove_3, include.map_sweep_3, "map_sweep()\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"size\",redis.call(\"ZCOUNT\",map.expiries,text_number(clock.now+1),\"+inf\")})\n", include.closing],
  sha: "ca5eecf8a99930f0b964579cc2c6b264bf3c46b3",
  keyLockingSha: "256dfacf1210b2037e0f15070e054fc0a742b811",
};

export const rateAcquire: Script<{ resendMs: number; limit: number; perMs: number; permits: number; keepsRefusal: boolean }> = {
  args: ["resendMs","limit","perMs","permits","keepsRefusal"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.replay_0_0, include.window_1_0, "local __log=KEYS[1]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_per_ms=tonumber(ARGV[3])\n", include.text_number_0, include.window__read_grants_0, include.window__find_ends_1, "local ARGS_limit=tonumber(ARGV[2])\n", include.window_read_2, "local a,b,c=window_read()\nlocal ARGS_permits=tonumber(ARGV[4])\n", include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "if ARGS_permits>a then\n", include.window_ms_until_free_0, include.window_freeing_0, include.window_ms_until_free_1, "local d=window_ms_until_free(b,ARGS_permits-a)\nlocal ARGS_keeps_refusal=ARGV[5]==\"1\"\nreturn text_reply({\"refused\",math.max(0,a),d}),not ARGS_keeps_refusal end\nlocal d=math.max(clock.micros,c.at+1)\n", include.window_member_0, "redis.call(\"ZADD\",__log,text_number(d),window_member(c.after,c.after+ARGS_permits))\nredis.call(\"PEXPIRE\",__log,text_number(ARGS_per_ms+(d-clock.micros)/1000+1000))\nreturn text_reply({\"allowed\",a-ARGS_permits})end)\n", include.closing],
  sha: "79928a708561c15a4a059db976ff846aca2f3205",
  keyLockingSha: "bcdeb149a07a37e4bb3a5742f5af30bd9ae1bb11",
};

export const ratePeek: Script<{ limit: number; perMs: number }> = {
  args: ["limit","perMs"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.window_1_0, "local ARGS_per_ms=tonumber(ARGV[2])\n", include.text_number_0, include.window__read_grants_0, include.window__find_ends_1, "local ARGS_limit=tonumber(ARGV[1])\n", include.window_read_2, "local __left,__oldest,__newest=window_read()\n", include.window_ms_until_free_0, include.window_freeing_0, include.window_ms_until_free_1, "local __room_in=__left<1 and window_ms_until_free(__oldest,1-__left)or 0\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"room\",math.max(0,__left),__room_in,__newest.at,clock.now})\n", include.closing],
  sha: "cbbd6ff4bdeadf16c43b8fefa84d25ea91428e93",
  keyLockingSha: "abb6c193e25c0459728cc516feace0cb63988a05",
};

export const rateRefund: Script<{ resendMs: number; limit: number; perMs: number; permits: number; upTo: number; askedAt: number; settles: boolean }> = {
  args: ["resendMs","limit","perMs","permits","upTo","askedAt","settles"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.replay_0_0, include.window_1_0, "local __log=KEYS[1]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\n", include.text_number_0, include.window__read_grants_0, "local ARGS_per_ms=tonumber(ARGV[3])\n", include.window__find_ends_1, "local ARGS_limit=tonumber(ARGV[2])\n", include.window_read_2, "local a,b,c=window_read()\nlocal ARGS_asked_at=tonumber(ARGV[6])\nlocal d=clock.now>=ARGS_asked_at+replay.RECEIPT_LIFE_MS\n", include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "if not b or d then\nreturn text_reply({\"refunded\",0,math.max(0,a)})end\nlocal ARGS_up_to=tonumber(ARGV[5])\nlocal function __permits_seen(a)\nlocal b=redis.call(\"ZCOUNT\",__log,text_number(a.at),text_number(ARGS_up_to))\nif b==0 then\nreturn 0,true end\nlocal c=window_grant_at(a.rank+math.min(b,25000)-1)\nreturn window_permits_in(a,c),b<25000 end\nlocal e,f=__permits_seen(b)\nlocal ARGS_permits=tonumber(ARGV[4])\nlocal ARGS_settles=ARGV[7]==\"1\"\nif e<ARGS_permits and f and c.at>ARGS_up_to and not ARGS_settles then\nreturn text_reply({\"moved\",c.at,clock.now}),true end\nlocal g=math.min(ARGS_permits,e)\nif g>0 then\nlocal function __remove_from(a,b)\n", include.window_freeing_0, "local c=window_freeing(a,b)\nlocal d=window_permits_in(a,c)-b\nif d==0 then\nredis.call(\"ZREMRANGEBYSCORE\",__log,text_number(a.at),text_number(c.at))\nreturn end\nredis.call(\"ZREMRANGEBYSCORE\",__log,text_number(a.at),text_number(c.at-1))\n", include.window_member_0, "redis.call(\"ZADD\",__log,text_number(c.at),window_member(c.after-d,c.after))\nredis.call(\"ZREM\",__log,window_member(c.before,c.after))end\n__remove_from(b,g)end\nreturn text_reply({\"refunded\",g,math.max(0,a+g)})end)\n", include.closing],
  sha: "d7bb6b730482dd962f4c1f5968fd16e94ab58196",
  keyLockingSha: "538a72fcf641bbf28fabc97985f146e462c92d95",
};

export const rateReset: Script<{ resendMs: number; upTo: number }> = {
  args: ["resendMs","upTo"],
  parts: [include.lateness_refusal_0, include.replay_0_0, "local __log=KEYS[1]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\n", include.text_number_0, "local ARGS_up_to=tonumber(ARGV[2])\nlocal a=redis.call(\"ZCOUNT\",__log,\"-inf\",text_number(ARGS_up_to))\nif a>0 then\nredis.call(\"ZREMRANGEBYRANK\",__log,\"0\",text_number(math.min(a,25000)-1))end\nif a>25000 then\nreturn\"more\",true end\nreturn\"cleared\"end)\n", include.closing],
  sha: "2b1922309bb9371022aa7d1f7b8314211aae39eb",
  keyLockingSha: "9499da54f41d8dc30018e016772f593a3b16c4ae",
};

export const topicPublish: Script<{ resendMs: number; retain: string; value: string }> = {
  args: ["resendMs","retain","value"],
  parts: [include.lateness_refusal_0, include.ledger_0_0, include.replay_0_0, include.stream_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function(a)\n", include.stream_last_0, include.stream_field_0, include.stream_last_2, "local b,c=stream_last()\nlocal ARGS_retain=ARGV[2]\nlocal __DEFAULT_RETAIN=\"1000\"\nlocal d=ARGS_retain~=\"0\"and ARGS_retain or c or __DEFAULT_RETAIN\n", include.text_number_0, "local function __first_id()\nlocal a=redis.call(\"TIME\")\nreturn text_number(a[1]*1000+math.floor(a[2]/1000))..\"-1\"end\n", include.stream_split_0, include.stream_id_after_0, "local e=b==stream.BEFORE_FIRST and __first_id()or stream_id_after(b)\nlocal f,g=stream_split(e)\n", include.ledger_parse_0, "local h=ledger_parse(a,f)\nlocal function ledger_add(a,b,c)\nlocal d=a.runs[#a.runs]\nlocal ledger__RUN_BYTES=1024*1024\nif d and d.bytes>0 and c>0 and d.bytes+c<=ledger__RUN_BYTES then\nd.last,d.bytes=b,d.bytes+c elseif d and d.bytes+c==0 then\nd.last=b else\na.runs[#a.runs+1]={last=b,bytes=c}end end\nlocal function __catch_up(a,b)\nlocal c=a.runs[#a.runs]\nif b~=(c and c.last or 0)then\na.first=b-redis.call(\"XLEN\",stream.key)+1\na.runs=c and c.last<b and a.runs or{}\nledger_add(a,b,0)end end\n__catch_up(h,g-1)\nlocal ARGS_value=ARGV[3]\nledger_add(h,g,#ARGS_value+48)\nlocal function ledger_first_within(a,b)\nlocal c=0\nfor d=#a.runs,1,-1 do\nc=c+a.runs[d].bytes\nif c>b then\nreturn a.runs[d].last+1 end end\nreturn a.first end\nlocal i=math.max(h.first,g-tonumber(d)+1,ledger_first_within(h,75e6))\nh.first=math.min(i,h.first+25000)\nlocal j=text_number(g-h.first+1)\nredis.call(\"XADD\",stream.key,\"MAXLEN\",j,e,\"value\",ARGS_value,\"retain\",d)\n", include.text_concat_0, include.text_join_0, include.text_join_3, include.text_join_4, "local function ledger_save(a)\nlocal b={text_join({a.began,a.first},\" \")}\nfor c,d in ipairs(a.runs)do\nif d.last>=a.first then\nb[#b+1]=text_join({d.last,d.bytes},\" \")end end\nredis.call(\"SET\",ledger.key,text_concat(b,\";\"))end\nledger_save(h)\n", include.text_reply_0, include.text_reply_1, "return text_reply({\"published\",e})end,ledger.key)\n", include.closing],
  sha: "35f81bea675b5d8b9ffb32cefdf8f48bbe14e1e9",
  keyLockingSha: "22e6afcaa2fa2e7b5afc75df8508ff0c70e7c1c7",
};

export const topicRead: Script<{ after: string; most: number }> = {
  args: ["after","most"],
  parts: [include.lateness_refusal_0, include.ledger_0_0, include.page_0_0, include.stream_0_0, "local ARGS_after=ARGV[1]\nlocal __after,__largest,__book=ARGS_after,1,nil\n", include.page_reply_0, include.text_concat_0, include.page_reply_1, include.stream_field_0, "if __after==\"now\"then\n", include.stream_last_0, include.stream_last_2, "return page_reply((stream_last()))end\n", include.stream_split_0, include.text_number_0, include.stream_id_after_0, "local function __next_batch()\nlocal a,b=stream_split(__after)\n", include.ledger_parse_0, "__book=__book or ledger_parse(redis.call(\"GET\",ledger.key),a)\nlocal function ledger_run_of(a,b)\nfor c,d in ipairs(a.runs)do\nif d.last>=b then\nreturn d end end end\nlocal c=ledger_run_of(__book,b+1)\nlocal d=c and c.last-b or math.huge\nif c and c.bytes>0 then\nreturn d+(c==__book.runs[#__book.runs]and 1 or 0)end\nlocal e=math.ceil((page.FULL_BYTES-page.bytes)/__largest)\nreturn math.min(d,e,#page.fields,50)end\nlocal ARGS_most=tonumber(ARGV[2])\n", include.page_is_full_0, "local function __follows(a)\nif __after==stream.BEFORE_FIRST then\nreturn a:match(\"%-1$\")end\nreturn __after==\"oldest\"or a==stream_id_after(__after)end\n", include.page_add_0, "repeat\nlocal a=__after==\"oldest\"and\"-\"or stream_id_after(__after)\nlocal b=math.min(#page.fields==0 and 3 or __next_batch(),ARGS_most-#page.fields)\nlocal c=redis.call(\"XRANGE\",stream.key,a,\"+\",\"COUNT\",text_number(b))\nfor d,e in ipairs(c)do\nif page_is_full()then\nbreak elseif not __follows(e[1])then\nreturn\"missed\"end\nlocal f=stream_field(e,\"value\")\n__after,__largest=e[1],math.max(__largest,#f)\npage_add(__after,f)end until#c<b or#page.fields==ARGS_most or page_is_full()\nreturn page_reply(__after==\"oldest\"and stream.BEFORE_FIRST or __after)\n", include.closing],
  sha: "87caa88c663532a28b197bdf8c2a5717eceec811",
  keyLockingSha: "a717f0e44ca1777230a8f10fc67186af64c145b4",
};
