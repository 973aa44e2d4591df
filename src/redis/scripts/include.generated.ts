// Generated from lua/ by `npm run generate`. Do not edit.

export const alarm_falls_to_caller_0: string = "local function alarm_falls_to_caller(a,b)\nif clock.now-b.since<2000 then\nreturn false end\nlocal c=string.format(\"%032.0f\",math.floor(clock.now/5000))\nif receipts_find(a,c)then\nreturn false end\nreceipts_add(a,\"#\"..c,\"abandoned\")\nreturn true end\n";

export const bloom_check_0: string = "local function bloom_check()\nlocal a=redis.call(\"GET\",KEYS[2])\n";

export const bloom_check_2: string = "return a,a and a~=ARGS_settings and\"other-settings\\n\"..a end\n";

export const bloom_visit_0: string = "local function bloom_visit(a)\nlocal b,c={},{}\nlocal function d()\nif#c>0 then\nfor e,f in ipairs(redis.call(\"BITFIELD\",KEYS[1],unpack(c)))do\nb[#b+1]=f==1 and\"1\"or\"0\"end\nc={}end end\n";

export const bloom_visit_14: string = "return\"bits\\n\"..text_concat(b,\"\")end\n";

export const bloom_visit_7: string = "for e in ARGS_positions:gmatch(\"%d+\")do\nlocal f=#c\nc[f+1],c[f+2],c[f+3]=a and\"SET\"or\"GET\",\"u1\",e\nc[f+4]=a and\"1\"or nil\nif#c>=4200 then\nd()end end\nd()\n";

export const burst_read_0: string = "local function burst_read(a)\nlocal b,c=a.memo:match(\"^~(%d+) (%d+)\")\nlocal d,e=a.memo:match(\"^~%d+ %d+ (%d+) (%d+)\")\nreturn{quiet_at=tonumber(b or\"0\"),finished_token=tonumber(c or\"0\"),failed_token=tonumber(d or\"0\"),earlier_failed_token=tonumber(e or\"0\"),}end\n";

export const burst_write_0: string = "local function burst_write(a,b)\nlocal c={b.quiet_at,b.finished_token,b.failed_token,b.earlier_failed_token}\na.memo=\"~\"..text_join(c,\" \")end\n";

export const clock_0_0: string = "local clock__time=redis.call(\"TIME\")\nlocal clock__micros=tonumber(clock__time[1])*1000000+tonumber(clock__time[2])\nlocal clock={micros=clock__micros,now=math.floor(clock__micros/1000)}\n";

export const closing: string = "end)()\nlocal function allowance_fit(a)\nlocal b=tonumber(ARGV[#ARGV-1])\nif b>0 and#a>b then\nreturn\"large\\n\"..#a end\nreturn a end\nreturn allowance_fit(reply)\n";

export const counts_add_0: string = "local function counts_add(a,b,c)\nfor d,e in b:gmatch(\"([^ =]+)=(%d+)\")do\na[d]=(a[d]or 0)+tonumber(e)*(c or 1)end\nreturn a end\n";

export const counts_format_0: string = "local function counts_format(a)\nlocal b={}\nfor c,d in pairs(a)do\nif d>0 then\nb[#b+1]=c..\"=\"..text_number(d)end end\ntable.sort(b)\nreturn table.concat(b,\" \")end\n";

export const data_0_0: string = "local data={keys={},step_lives={}}\n";

export const data_load_0: string = "local function data_load()\n";

export const data_load_1: string = "for a in ARGS_step_lives:gmatch(\"%d+\")do\ndata.step_lives[#data.step_lives+1]=tonumber(a)end\nlocal a=#KEYS/2-1-#data.step_lives\n";

export const data_load_4: string = "data.values={hold_load(#KEYS-a-1)}\ndata.commit_key,data.last_commit=KEYS[a+2],table.remove(data.values,1)\nfor b=1,a do\ndata.keys[b]=KEYS[a+2+b]end end\n";

export const data_objection_0: string = "local function data_objection(a)\nlocal b=#data.keys+2*a\n";

export const data_objection_2: string = "local c=record_parse(data_result_key(a),data.values[b-1])\n";

export const data_objection_3: string = "local d,e=results_parse(data.values[b]),c.holders[1]\n";

export const data_objection_4: string = "if results_serves(d,0)then\n";

export const data_objection_5: string = "results_prolong(data_result_key(a),d,c,data.step_lives[a])\nreturn text_reply({\"done\",d.details,d.payload,d.extra})end\n";

export const data_objection_7: string = "return e and text_reply({\"running\",e.expiry-clock.now,note_label_of(c,e)})end\n";

export const data_objections_0: string = "local function data_objections()\nlocal a,b={0},0\n";

export const data_objections_2: string = "for c=1,#data.step_lives do\nlocal d,e=pcall(data_objection,c)\nif not d or b>1000000 then\na[#a+1]=c..\"\\nunread\"\nbreak elseif e then\na[#a+1],b=c..\"\\n\"..e,b+#e end end\na[1]=#a-1\nreturn text_reply(a)end\n";

export const data_other_type_0: string = "local function data_other_type()\nlocal a={}\nfor b,c in ipairs(data.keys)do\nif not data.values[b]then\na[#a+1]=c end end\nif#a>0 and redis.call(\"EXISTS\",unpack(a))>0 then\nfor b,c in ipairs(data.keys)do\nif not data.values[b]and redis.call(\"EXISTS\",c)==1 then\nreturn b end end end\nreturn 0 end\n";

export const data_result_key_0: string = "local function data_result_key(a)\nreturn KEYS[2*(#data.keys+1+a)]end\n";

export const history_0_0: string = "local history={minute=math.floor(clock.now/60000)}\n";

export const history_copies_0: string = "local function history_copies(a)\nreturn a:gmatch(\"(%d+) ([^\\n]*)\\n\")end\n";

export const history_load_0: string = "local function history_load()\nlocal a,b=redis.call(\"HGETALL\",KEYS[1]),redis.call(\"HGETALL\",KEYS[2])\nlocal c,d={},{}\nfor e=1,#b,2 do\nc[b[e]]=b[e+1]end\nfor e=1,#a,2 do\nlocal f=a[e]\nlocal g,h=a[e+1]:gsub(\"minute=%d+\",\"\")\nd[#d+1]={name=f,totals=g,lines=h>0 and c[f]or\"\"}end\nreturn d end\n";

export const hold_0_0: string = "local hold={id=ARGS_id,locks={},is_in_use=false,outcome=false,receipt_key=false,token_step=1}\n";

export const hold_adopt_0: string = "local function hold_adopt(a)\nlocal b=hold_own()\nfor c,d in ipairs(b or{})do\nd.token,hold.locks[c].token=a,math.max(hold.locks[c].token,a)end\nreturn b end\n";

export const hold_find_0: string = "local function hold_find(a,b)\nlocal c={}\nfor d,e in ipairs(hold.locks)do\nlocal f=holders_find(e,a)\nb=b or(f and f.token)\nif not f or f.token~=b then\nreturn nil end\nc[d]=f end\nreturn c end\n";

export const hold_finish_0: string = "local function hold_finish(a)\nif not hold.outcome then\nhold.outcome=a\nlocal function receipts_has_room(a)\nreturn#a.receipts+#a.queue<256*47 end\nhold.needs_receipt_key=hold.has_receipt_key or not receipts_has_room(hold.locks[1])\nif not hold.needs_receipt_key then\nreceipts_add(hold.locks[1],\"#\"..hold.id,a)end end end\n";

export const hold_grant_0: string = "local function hold_grant(a,b,c,d)\n";

export const hold_grant_1: string = "local e,f=hold_next_token(d),hold_names_together()\nlocal function holders_add(a,b)\nif a.crowd.count>0 and b.limit~=(a.holders[1]or{}).limit then\nholders__parse_crowd(a)end\nlocal c=#a.holders+1\nwhile c>1 and a.holders[c-1].limit>b.limit do\nc=c-1 end\ntable.insert(a.holders,c,b)end\nfor g,h in ipairs(hold.locks)do\nholders_add(h,{names=f,token=e,mode=a.mode,permits=a.permits,limit=a.limit,since=clock.now,expiry=clock.now+b,ids=\"#\"..hold.id,label=c,})end end\n";

export const hold_load_0: string = "local function hold_load(a)\nlocal b=redis.call(\"MGET\",unpack(KEYS))\nlocal c=#KEYS-1-(a or 0)\nhold.receipt_key,hold.outcome=KEYS[c+1],b[c+1]\nhold.has_receipt_key=hold.outcome\n";

export const hold_load_5: string = "for d=1,c do\nlocal e=record_parse(KEYS[d],b[d],true)\nholders_find(e,hold.id)\nhold.is_in_use=hold.is_in_use or holders_count(e)>0 or e.queue~=\"\"\nhold.locks[d],hold.outcome=e,hold.outcome or receipts_find(e,hold.id)end\nreturn unpack(b,c+2,#KEYS)end\n";

export const hold_names_together_0: string = "local function hold_names_together()\nif#hold.locks==1 then\nreturn\"\"end\nlocal a=\"\"\nfor b,c in ipairs(hold.locks)do\na=a..c.key:match(\"{[^{]*$\")end\nreturn#a<=4096 and a or string.rep(\"{}\",#hold.locks)end\n";

export const hold_next_token_0: string = "local function hold_next_token(a)\nlocal b,c=clock.micros,a\nfor d,e in ipairs(hold.locks)do\nb=math.max(b,e.token+hold.token_step)\nc=c and e.token>0 and a>e.token end\nfor d,e in ipairs(hold.locks)do\ne.token=c and a or b end\nreturn hold.locks[1].token end\n";

export const hold_own_0: string = "local function hold_own(a)\n";

export const hold_own_1: string = "return hold_find(\"#\"..hold.id,a)end\n";

export const hold_release_0: string = "local function hold_release(a,b)\n";

export const hold_release_1: string = "hold_finish(a and\"released\"or\"lapsed\")\n";

export const hold_release_2: string = "hold_save_even_if_full()\nif hold.outcome~=\"released\"then\n";

export const hold_release_4: string = "return hold_reply_lost(b)end\nreturn a and\"released\\n\"..text_number(clock.now-a[1].since)or\"already-released\"end\n";

export const hold_reply_held_0: string = "local function hold_reply_held()\nlocal a=hold_own()[1]\nreturn string.format(\"held\\n%.0f\\n%.0f\\n%.0f\\n%.0f\",a.token,clock.now,a.expiry,a.since)end\n";

export const hold_reply_lost_0: string = "local function hold_reply_lost(a)\nlocal b=hold.outcome~=\"ended\"and hold.outcome or\"lapsed\"\nfor c,d in ipairs(hold.locks)do\nif b==\"lapsed\"and a and d.token>a then\nb=\"taken\"end end\n";

export const hold_reply_lost_5: string = "return text_reply({\"lost\",b,clock.now})end\n";

export const hold_save_0: string = "local function hold_save()\nif hold.needs_receipt_key then\nredis.call(\"SET\",hold.receipt_key,hold.outcome,\"PX\",text_number(60000))end\nlocal function record_save(a)\nlocal b=math.max(clock.now,math.ceil(a.token/1000))\nfor c,d in ipairs(a.holders)do\nb=math.max(b,d.expiry)end\nlocal c=math.max(b+60000,a.awaited_until)-clock.now\nif a.crowd.count>0 then\nc=math.max(c,redis.call(\"PTTL\",a.key))end\nlocal d=a.awaited_until>clock.now and\" >\"..text_number(a.awaited_until)or\"\"\nlocal e=string.format(\"v1 %.0f %.0f %s%s\\n\",a.token,a.sweep_at,a.memo,d)\nlocal function holders_format(a)\nlocal b={}\nfor c,d in ipairs(a.holders)do\nlocal e=string.format(\"%.0f %s %.0f %.0f \",d.token,d.mode,d.permits,d.limit)\nlocal f=string.format(\"%.0f %.0f \",d.since,d.expiry)\nb[c]=d.names..e..f..d.ids..\" \"..d.label..\";\"end\nb[1]=(b[1]or\"\")..a.crowd.entries\nreturn table.concat(b)end\nlocal f=e..holders_format(a)..\"\\n\"..a.receipts..\"\\n\"..a.queue\nredis.call(\"SET\",a.key,f,\"PX\",text_number(c))end\nfor a,b in ipairs(hold.locks)do\nrecord_save(b)end end\n";

export const hold_save_even_if_full_0: string = "local function hold_save_even_if_full()\n";

export const hold_save_even_if_full_1: string = "if not pcall(hold_save)then\nredis.call(\"DEL\",hold.receipt_key)\nhold.needs_receipt_key=hold.needs_receipt_key or hold.has_receipt_key\nhold_save()end end\n";

export const hold_take_back_lapse_0: string = "local function hold_take_back_lapse()\nif hold.outcome==\"lapsed\"or hold.outcome==\"abandoned\"then\n";

export const hold_take_back_lapse_2: string = "for a,b in ipairs(hold.locks)do\nreceipts_remove(b,hold.id)end\nhold.outcome=nil end end\n";

export const holders_0_0: string = "local holders={NO_CROWD={entries=\"\",count=0,permits=0}}\n";

export const holders__parse_0: string = "local function holders__parse(a,b)\nlocal c={}\nfor d,e,f,g,h,i,j,k,l in b:gmatch(\"([^ ;]-)(%d+) (%a) (%d+) (%d+) (%d+) (%d+) (%S+) ([^;]*);\")do\nif tonumber(j)>clock.now then\na.holders[#a.holders+1]={names=d,token=tonumber(e),mode=f,permits=tonumber(g),limit=tonumber(h),since=tonumber(i),expiry=tonumber(j),ids=k,label=l,}elseif k:sub(1,1)==\"#\"then\nc[#c+1]=k end end\nif#c>0 then\n";

export const holders__parse_7: string = "receipts_add(a,table.concat(c),\"lapsed\")end end\n";

export const holders__parse_crowd_0: string = "local function holders__parse_crowd(a)\nholders__parse(a,a.crowd.entries)\na.crowd=holders.NO_CROWD end\n";

export const holders_all_0: string = "local function holders_all(a)\nholders__parse_crowd(a)\nreturn a.holders end\n";

export const holders_count_0: string = "local function holders_count(a)\nreturn#a.holders+a.crowd.count end\n";

export const holders_count_holds_0: string = "local function holders_count_holds(a)\nreturn#a.ids/33 end\n";

export const holders_drop_hold_0: string = "local function holders_drop_hold(a,b)\nlocal c=holders_find(a,b)\nif c then\nc.ids=c.ids==b and\"\"or c.ids:gsub(b,\"\")\nif c.ids==\"\"then\n";

export const holders_drop_hold_5: string = "return holders_remove(a,c)end end end\n";

export const holders_find_0: string = "local function holders_find(a,b)\nlocal c=a.crowd.count>0 and a.crowd.entries:find(b,1,true)\nif c then\nlocal function holders__single_out(a,b)\nlocal c=a.crowd\nlocal d,e=b,c.entries:find(\";\",b,true)\nwhile d>1 and c.entries:byte(d-1)~=59 do\nd=d-1 end\nholders__parse(a,c.entries:sub(d,e))\nc.entries=c.entries:sub(1,d-1)..c.entries:sub(e+1)\nc.permits=c.permits-c.permits/c.count\nc.count=c.count-1 end\nholders__single_out(a,c)end\nfor d,e in ipairs(a.holders)do\nif e.ids:find(b,1,true)then\nreturn e end end end\n";

export const holders_load_1: string = "if c and#b>=4000 and clock.now<a.sweep_at then\nlocal d=b:find(\";\",1,true)\nholders__parse(a,b:sub(1,d))\nlocal e,f=a.holders[1],b:sub(d+1)\nlocal function text_count(a,b)\nlocal c,d=0,a:find(b,1,true)\nwhile d do\nc=c+1\nd=d<#a and a:find(b,d+1,true)end\nreturn c end\nlocal g=text_count(f,\";\")\na.crowd={entries=f,count=g,permits=g*(e and e.permits or 0)}\nlocal h=e and(e.mode==\"r\"or g==text_count(f,b:match(\"%d( %a %d+ %d+ )\")))\nif not h then\n";

export const holders_load_9: string = "holders__parse_crowd(a)end elseif b~=\"\"then\nholders__parse(a,b)end end\nholders_load(k,b:sub(g,i-1),c)\nreturn k end\n";

export const holders_remove_0: string = "local function holders_remove(a,b)\nfor c,d in ipairs(a.holders)do\nif d==b then\nreturn table.remove(a.holders,c)end end end\n";

export const latch_use_0: string = "local function latch_use(a,b)\nlocal c=redis.call(\"HMGET\",KEYS[1],\"count\",\"left\",a)\n";

export const latch_use_2: string = "if c[1]and tonumber(c[1])~=ARGS_count then\nreturn text_reply({\"differs\",c[1]})end\nlocal d=b(tonumber(c[2]or ARGS_count),c[3])\n";

export const latch_use_5: string = "if redis.call(\"PTTL\",KEYS[1])<ARGS_keep_ms then\nredis.call(\"PEXPIRE\",KEYS[1],text_number(ARGS_keep_ms))end\nreturn d end\n";

export const lateness_refusal_0: string = "local function lateness_refusal()\nlocal a=ARGV[#ARGV]:match(\"^@(%d+)$\")\nif a then\nlocal b=redis.call(\"TIME\")\nlocal c=b[1]*1000+math.floor(b[2]/1000)\nreturn c>tonumber(a)and string.format(\"overdue\\n%.0f\",c)end end\nlocal __refusal=lateness_refusal()\nif __refusal then\nreturn __refusal end\nlocal reply=(function()\n";

export const ledger_0_0: string = "local ledger={key=KEYS[2]}\n";

export const ledger_parse_0: string = "local function ledger_parse(a,b)\nlocal c={began=b,first=1,runs={}}\nlocal d,e=(a or\"\"):match(\"^\"..b..\" (%d+)(.*)\")\nif d then\nc.first=tonumber(d)\nfor f,g in e:gmatch(\";(%d+) (%d+)\")do\nc.runs[#c.runs+1]={last=tonumber(f),bytes=tonumber(g)}end end\nreturn c end\n";

export const line_available_0: string = "local function line_available(a,b)\nlocal c,d=a.stock+a.totals.added-a.totals.sold,line__tally_of(a)\nif b>c-d.units then\ntally_recount(d,a.totals.bits)end\nreturn math.max(0,math.min(b,c-d.units))end\n";

export const line_open_0: string = "local function line_open(a)\n";

export const line_open_1: string = "a.held,a.stored_hold=reservations_find(a.reservations_key,ARGS_id)\n";

export const line_open_2: string = "a.owner=a.held and a.held.owner or ARGS_owner\n";

export const line_open_3: string = "a.totals,a.record,a.stored_record=sales_read(a.sales_key,ARGS_id,a.owner)\na.cap=a.record and a.record.status==\"not-sold\"and a.record.units or math.huge\na.sale=a.cap==math.huge and a.record end\nfor c,d in ipairs(order__lines)do\nline_open(d)end\n";

export const line_prepare_1: string = "local b,c,d,e=a.totals,line__tally_of(a),a.next.held,a.next.record\nif b.sales+c.members>500000-100 then\ntally_recount(c,b.bits)end\nlocal f,g,h={a.stored_hold},{d},{}\nlocal i=stamp.value>=b.changed and{stock=a.stock,changed=stamp.value}or{}\nlocal function reservations_bits_in(a)\nlocal b=0\nwhile 2^b<=a do\nb=b+1 end\nreturn b end\ni.bits=math.max(b.bits,reservations_bits_in(d and d.units or 0))\ni.sales=b.sales\nfor j,k in ipairs(c.due)do\nf[#f+1]=k.id~=ARGS_id and k or nil\nif k.id~=ARGS_id and not k.units then\ntable.insert(h,k.id)\ntable.insert(h,\"until:\"..k.id)\ni.sales=i.sales-1 end end\nif e then\nlocal j=a.stored_record and a.stored_record.expiry or 0\ne.expiry=a.remember_ms>0 and clock.now+a.remember_ms or 0\nf[#f+1]=j>0 and{id=ARGS_id,expiry=j}or nil\ng[#g+1]=e.expiry>0 and{id=ARGS_id,expiry=e.expiry}or nil\ni[\"until:\"..ARGS_id]=e.expiry~=j and e.expiry or nil\ni.sales=i.sales+(a.stored_record and 0 or 1)\nlocal function sales_record(a,b,c,d,e)\n";

export const line_refusal_0: string = "local function line_refusal(a,b)\nlocal c=b-(a.held and a.held.units or 0)\n";

export const line_refusal_2: string = "if c>0 and line_available(a,c)<c then\nreturn\"sold-out\"elseif c>0 and a.per_owner>0 then\nif a.owner==\"\"then\nreturn\"no-owner\"end\nlocal d=reservations_live_units(a.reservations_key,a.owner,a.totals.bits)\nreturn c>a.per_owner-d-sales_sold_to(a.totals,a.owner)and\"over-limit\"end end\n";

export const loan_parse_0: string = "local function loan_parse(a)\nlocal b,c=(a or\"\"):match(\"^(%x+) (%d+)\")\nreturn b and{taker_id=b,ticket_expiry=tonumber(c)}end\n";

export const map_0_0: string = "local map={values=KEYS[1],expiries=KEYS[2],order=KEYS[3],NEVER=9999999999999,TOTAL=\"!bytes\",CURSOR=\"!cursor\",BATCH=1000,}\n";

export const map_fit_life_0: string = "local function map_fit_life()\nlocal a=tonumber(redis.call(\"ZRANGE\",map.expiries,\"-1\",\"-1\",\"WITHSCORES\")[2]or\"0\")\nif a==0 then\nreturn redis.call(\"UNLINK\",map.values)end\nfor b,c in ipairs({map.values,map.expiries,map.order})do\nif a==9999999999999 then\nredis.call(\"PERSIST\",c)else\nredis.call(\"PEXPIRE\",c,text_number(math.max(0,a-clock.now)+1000))end end end\n";

export const map_live_value_0: string = "local function map_live_value(a)\nlocal b,c=(a or\"0 \"):match(\"^(%d+) ()\")\nreturn tonumber(b)>clock.now and a:sub(c)end\n";

export const map_remove_0: string = "local function map_remove(a)\nif#a==0 then\nreturn end\n";

export const map_remove_3: string = "local b,c=map_sizes(a)\nlocal d,e={},0\nfor f,g in ipairs(a)do\nd[2*f-1],d[2*f]=g,\"#\"..g\ne=e+tonumber(b[f]or\"0\")end\nif e>=c then\nd[#d+1],d[#d+2]=map.TOTAL,map.CURSOR end\nredis.call(\"HDEL\",map.values,unpack(d))\nredis.call(\"ZREM\",map.expiries,unpack(a))\nredis.call(\"ZREM\",map.order,unpack(a))\nif e>0 and e<c then\nredis.call(\"HSET\",map.values,map.TOTAL,text_number(c-e))end end\n";

export const map_size_of_0: string = "local function map_size_of(a,b)\nreturn 2*#a+b+24 end\n";

export const map_sizes_0: string = "local function map_sizes(a)\nlocal b={}\nfor c,d in ipairs(a)do\nb[c]=\"#\"..d end\nlocal c=redis.call(\"HMGET\",map.values,map.TOTAL,unpack(b))\nreturn c,tonumber(table.remove(c,1)or\"0\")end\n";

export const map_sort_out_0: string = "local function map_sort_out(a)\nlocal b,c={},{}\nfor d,e in ipairs(#a>0 and redis.call(\"ZMSCORE\",map.expiries,unpack(a))or{})do\ntable.insert(tonumber(e or\"0\")>clock.now and b or c,a[d])end\nreturn b,c end\n";

export const map_sweep_0: string = "local function map_sweep(a)\nlocal b,c=text_number(clock.now),text_number(a or 100)\nlocal d=redis.call(\"ZRANGEBYSCORE\",map.expiries,\"-inf\",b,\"LIMIT\",\"0\",c)\n";

export const map_sweep_3: string = "map_remove(d)\nreturn#d>0 end\n";

export const note_label_of_0: string = "local function note_label_of(a,b)\n";

export const note_label_of_1: string = "local c=note_read(a)\nreturn c.token==b.token and c.label or b.label:gsub(\"^\"..(\"%x\"):rep(32)..\"$\",\"\")end\n";

export const note_read_0: string = "local function note_read(a)\nlocal b,c,d,e,f=a.memo:match(\"^@(%d+) (%d+) (%d+) (%x*) (%S*)\")\nreturn{token=tonumber(b or 0),retries_until=tonumber(c or 0),failed_token=tonumber(d or 0),details=e or\"\",label=f or\"\",}end\n";

export const note_write_0: string = "local function note_write(a,b)\nlocal c=string.format(\"@%.0f %.0f %.0f \",b.token,b.retries_until,b.failed_token)\na.memo=c..b.details..\" \"..b.label end\n";

export const order_1_0: string = "local order__lines,order__stamp_keys={},{}\n";

export const order_2_0: string = "for a,b,c,d in ARGS_lines:gmatch(\"(%d+) (%d+) (%d+) (%-?%d+);\")do\nlocal e=4*#order__lines\ntable.insert(order__stamp_keys,KEYS[e+3])\ntable.insert(order__stamp_keys,KEYS[e+4])\ntable.insert(order__lines,{item=#order__lines,sales_key=KEYS[e+1],reservations_key=KEYS[e+2],asked_key=KEYS[e+4],stock=tonumber(a),per_owner=tonumber(b),remember_ms=tonumber(c),units=tonumber(d),})end\n";

export const order__finished_9: string = "return b.open and order_refusal(\"mismatch\",b.confirmed)or order_agreement(\"confirmed\")end\nreturn b.refunded and order_refusal(\"refunded\",b.refunded)end\nlocal e=order__finished(b)\nif e then\nreturn e end\nreturn a(order__open_lines(),d)end)end\n";

export const order__open_lines_0: string = "local function order__open_lines()\nlocal a={}\nfor b,c in ipairs(order__lines)do\na[#a+1]=not c.sale and c or nil end\nreturn a end\n";

export const order__prepare_5: string = "return{},order_refusal(\"full\",c)end\na[#a+1]=d end\nreturn a end\nf,g=order__prepare()end\nif#f>0 and c then\nreturn stamp_late(b)end\nfor h,i in ipairs(f)do\ni()end\n";

export const order_agreement_0: string = "local function order_agreement(a)\nlocal b={a}\nfor c,d in ipairs(order__lines)do\nb[c+1]=d.sale and sales_units_sold(d.sale)or d.units end\nreturn text_reply(b)end\n";

export const order_change_0: string = "local function order_change(a)\n";

export const order_change_18: string = "local h=#order__lines>1 and#order__open_lines()==0\n";

export const order_change_19: string = "for i,j in ipairs(order__lines)do\nif h and j.totals.is_partial then\nredis.call(\"HDEL\",j.sales_key,\"partial:\"..ARGS_id)end\nlocal k=j.stock~=j.totals.stock and not(#f>0 and j.next)\nif k and not c and stamp.value>=j.totals.changed then\nsales_write(j.sales_key,{stock=j.stock,changed=stamp.value})end\nstamp_note(j.asked_key,b)end\nreturn g or d end,unpack(order__stamp_keys))end\n";

export const order_change_1: string = "return replay_once(function(...)\nlocal b=0\nfor c,d in ipairs({...})do\nb=math.max(b,tonumber(d or\"0\"))end\n";

export const order_change_5: string = "if not stamp.is_recent then\nreturn stamp_late(b)end\n";

export const order_change_9: string = "local c=not stamp_follows(b)\nlocal d,e=a(order__lines,c)\nlocal f,g={},nil\nlocal function sales_write(a,b)\nlocal c={}\nfor d,e in pairs(b)do\nc[#c+1]=d\nc[#c+1]=type(e)==\"number\"and text_number(e)or e end\nredis.call(\"HSET\",a,unpack(c))end\nif e then\nlocal function order__prepare()\nlocal a={}\nlocal function line_prepare(a)\n";

export const order_change_unless_finished_0: string = "local function order_change_unless_finished(a,b)\n";

export const order_change_unless_finished_1: string = "return order_change(function(c,d)\nlocal function order__finished(a)\nlocal b,c={},false\nfor d,e in ipairs(order__lines)do\nlocal f=e.sale and e.sale.status or\"open\"\nif f==\"confirmed\"and ARGS_owner~=\"\"and ARGS_owner~=e.sale.owner then\nreturn order_refusal(\"mismatch\",e)end\nb[f]=b[f]or e\nc=c or(a and e.totals.is_partial)end\nif b.confirmed and not(b.open and c)then\n";

export const order_refusal_0: string = "local function order_refusal(a,b)\nreturn text_reply({a,b.item})end\n";

export const pace_learn_0: string = "local function pace_learn(a,b)\n";

export const pace_learn_1: string = "local c,d,e,f=pace_read(a)\nif c then\nf=math.min(f+1,16)\nlocal g=b<c/4\nlocal h=g and-c/2 or math.min(b,math.max(2*c,e))-c\nd=d+(math.abs(h)-d)/f\nc=c+(g and h or h/f)else\nc=math.min(b,50)\nd,f=c*0.25,1 end\na.memo=string.format(\"%.1f %.1f %.0f %.0f\",c,d,b,f)end\n";

export const pace_read_0: string = "local function pace_read(a)\nlocal b,c,d,e=a.memo:match(\"^(%S+) (%S+) (%S+) (%S+)\")\nreturn tonumber(b),tonumber(c),tonumber(d),tonumber(e)end\n";

export const page_0_0: string = "local page={fields={},bytes=0,FULL_BYTES=2*1024*1024}\n";

export const page_add_0: string = "local function page_add(a,b)\npage.fields[#page.fields+1]=\"\\n\"..a..\"\\n\"..b\npage.bytes=page.bytes+#b end\n";

export const page_is_full_0: string = "local function page_is_full()\nreturn page.bytes>=page.FULL_BYTES end\n";

export const page_reply_0: string = "local function page_reply(a)\n";

export const page_reply_1: string = "return\"page\\n\"..a..text_concat(page.fields,\"\")end\n";

export const queue__UNSETTLED_0: string = "local queue__UNSETTLED=\"0000000000001\"\n";

export const queue__UNSETTLED_FAIR_0: string = "local queue__UNSETTLED_FAIR=\"9999999999998\"\n";

export const queue__arrival_at_0: string = "local function queue__arrival_at(a,b)\nreturn tonumber(queue__waiter_field(a,b,34,49))end\n";

export const queue__due_at_0: string = "local function queue__due_at(a,b)\nreturn tonumber(queue__waiter_field(a,b,50,62))end\n";

export const queue__unsettled_0: string = "local function queue__unsettled(a)\n";

export const queue__unsettled_1: string = "local b=a:sub(63,75)>=queue__UNSETTLED_FAIR and queue__UNSETTLED_FAIR or queue__UNSETTLED\nreturn a:sub(1,62)..b..a:sub(76)end\n";

export const queue__waiter_field_0: string = "local function queue__waiter_field(a,b,c,d)\nreturn a.queue:sub(b*83+c,b*83+d)end\n";

export const queue_give_way_0: string = "local function queue_give_way(a,b)\nlocal c={a.queue:sub(1,b*83)}\n";

export const queue_give_way_2: string = "for d=b,queue_length(a)-1 do\nc[#c+1]=queue__unsettled(queue__waiter_field(a,d,1,83))end\na.queue=table.concat(c)end\n";

export const queue_join_0: string = "local function queue_join(a,b,c,d,e)\nlocal f=string.format(\"%016.0f%013.0f%013.0f\",c.arrival,d,e)\nlocal g=\"#\"..c.id..f..c.mode..string.format(\"%07.0f\",c.permits)\na.queue=a.queue:sub(1,b*83)..g..a.queue:sub(b*83+1)end\n";

export const queue_last_arrival_0: string = "local function queue_last_arrival(a)\nreturn a.queue==\"\"and 0 or queue__arrival_at(a,queue_length(a)-1)end\nfor b,c in ipairs(hold.locks)do\nqueue_sweep(c)\nc.left=queue_leave(c,hold.id)\nturn__waiter.arrival=turn__waiter.arrival or(c.left and c.left.arrival)\na=math.max(a,queue_last_arrival(c)+1)end\nif not turn__waiter.arrival and ARGS_waited_ms>=1 then\nturn__waiter.arrival=math.floor(clock.micros-ARGS_waited_ms*1000)end\nturn__waiter.arrival=turn__waiter.arrival or a\n";

export const queue_leave_0: string = "local function queue_leave(a,b)\nlocal c=a.queue:find(\"#\"..b,1,true)\nif c then\nlocal d=(c-1)/83\n";

export const queue_leave_4: string = "local e=queue_waiter_at(a,d)\na.queue=a.queue:sub(1,c-1)..a.queue:sub(c+83)\nreturn e,d end end\n";

export const queue_length_0: string = "local function queue_length(a)\nreturn#a.queue/83 end\n";

export const queue_position_for_0: string = "local function queue_position_for(a,b,c)\nlocal d,e=0,queue_length(a)\nwhile d<e do\nlocal f=math.floor((d+e)/2)\nlocal g=queue__arrival_at(a,f)\nif g<b or(g==b and queue__waiter_field(a,f,2,33)<c)then\nd=f+1 else\ne=f end end\nreturn d end\n";

export const queue_sweep_0: string = "local function queue_sweep(a)\nif clock.now<a.sweep_at then\nreturn end\nlocal b={}\na.sweep_at=clock.now+1000\n";

export const queue_sweep_5: string = "for c=0,queue_length(a)-1 do\nlocal d=queue__due_at(a,c)+1000\nif d>clock.now then\nlocal e=queue__waiter_field(a,c,1,83)\n";

export const queue_sweep_9: string = "b[#b+1]=#b<c and queue__unsettled(e)or e\na.sweep_at=math.min(a.sweep_at,d)end end\na.queue=table.concat(b)end\n";

export const queue_waiter_at_0: string = "local function queue_waiter_at(a,b)\n";

export const queue_waiter_at_1: string = "local c=queue__waiter_field(a,b,63,75)\n";

export const queue_waiter_at_2: string = "return{arrival=queue__arrival_at(a,b),mode=queue__waiter_field(a,b,76,76),permits=tonumber(queue__waiter_field(a,b,77,83)),due=queue__due_at(a,b),blocks=tonumber(c)>clock.now,is_unsettled=c==queue__UNSETTLED or c==queue__UNSETTLED_FAIR,}end\n";

export const receipts_add_0: string = "local function receipts_add(a,b,c)\nlocal d,e={},c:sub(1,1)..text_number(clock.now+60000)\nfor f=1,#b,33 do\nd[#d+1]=\"#\"..b:sub(f+1,f+33-1)..e end\n";

export const receipts_add_4: string = "local f,g=a.receipts..text_concat(d,\"\"),4000*47\na.receipts=#f>g and f:sub(-g)or f end\n";

export const receipts_find_0: string = "local function receipts_find(a,b)\nlocal c,d=a.receipts:find(\"#\"..b,1,true)\nif d then\nlocal receipts__OUTCOMES={a=\"abandoned\",c=\"completed\",e=\"ended\",f=\"forced\",h=\"handed-off\",l=\"lapsed\",r=\"released\",}\nreturn receipts__OUTCOMES[a.receipts:sub(d+1,d+1)]end end\n";

export const receipts_remove_0: string = "local function receipts_remove(a,b)\na.receipts=a.receipts:gsub(\"#\"..b..\"%a%d+\",\"\")end\n";

export const record_expect_back_0: string = "local function record_expect_back(a,b)\nlocal c=clock.now+b+5000\nif b<=5000 or c<=a.awaited_until then\nreturn false end\na.awaited_until=c\nreturn true end\n";

export const record_parse_0: string = "local function record_parse(a,b,c)\nb=b or \"v1 0 0 \\n\\n\\n\"\nlocal d,e,f,g=b:match(\"^v1 (%d+) (%d+) ([^\\n]*)\\n()\")\nif not d then\nerror( \"edgelock cannot read this record: another program or a later release wrote it\" )end\nlocal h=f:find(\" >\",1,true)and f:match(\" >(%d+)$\")\nlocal i=b:find(\"\\n\",g,true)\nlocal j=b:find(\"\\n\",i+1,true)\nlocal function receipts_unexpired(a,b,c)\nwhile b<c and tonumber(a:sub(b+34,b+46))<=clock.now do\nb=b+47 end\nreturn a:sub(b,c)end\nlocal k={key=a,token=tonumber(d),sweep_at=tonumber(e),memo=h and f:sub(1,-#h-3)or f,awaited_until=tonumber(h or 0),receipts=receipts_unexpired(b,i+1,j-1),queue=b:sub(j+1),holders={},crowd=holders.NO_CROWD,}\nlocal function holders_load(a,b,c)\n";

export const replay_0_0: string = "local replay={}\nreplay.RECEIPT_LIFE_MS=60000\n";

export const replay_once_0: string = "local function replay_once(a,...)\nlocal b=redis.call(\"MGET\",KEYS[#KEYS],...)\nif b[1]then\nreturn b[1]end\nlocal c,d=a(unpack(b,2))\nif not d then\n";

export const replay_once_6: string = "redis.call(\"SET\",KEYS[#KEYS],c,\"PX\",tostring(replay.RECEIPT_LIFE_MS+ARGS_resend_ms))end\nreturn c end\n";

export const reservations_0_0: string = "local reservations={ALL=\"all\"}\n";

export const reservations__bit_prefix_0: string = "local function reservations__bit_prefix(a,b)\nreturn text_join({a,b,\"\"},\":\")end\n";

export const reservations__counted_units_2: string = "for e=0,c-1 do\nlocal f=reservations__bit_prefix(b,e)\nlocal g=\"[\"..f..text_number(clock.now+1)\nd=d+2^e*redis.call(\"ZLEXCOUNT\",a,g,\"(\"..f..\";\")end\nreturn d end\nreturn c>1 and reservations__listed_units(a,b)or reservations__counted_units(a,b,c)end\n";

export const reservations_find_0: string = "local function reservations_find(a,b)\nlocal c=redis.call(\"ZRANGEBYLEX\",a,\"[id:\"..b..\":\",\"(id:\"..b..\";\")[1]\nlocal d,e,f=(c or\"\"):match(\"^id:%x+:(%d+):(%d+):(%x*)$\")\nlocal g=c and{id=b,expiry=tonumber(d),units=tonumber(e),owner=f}\nreturn g and g.expiry>clock.now and g or nil,g end\n";

export const reservations_live_units_0: string = "local function reservations_live_units(a,b,c)\nlocal function reservations__listed_units(a,b)\nlocal c,d=\"[\"..b..\":\",\"(\"..b..\";\"\nlocal e=redis.call(\"ZRANGEBYLEX\",a,c,d,\"LIMIT\",\"0\",tostring(100))\nlocal f=0\nfor g,h in ipairs(e)do\nlocal i,j=h:match(\":(%d+):(%d+):\")\nf=f+(tonumber(j)>clock.now and 2^tonumber(i)or 0)end\nreturn#e<100 and f end\nlocal function reservations__counted_units(a,b,c)\nlocal d=0\n";

export const results_format_0: string = "local function results_format(a,b)\nlocal c=string.format(\"%.0f %.0f \",a.token,a.expiry)\nlocal d=a.details~=\"\"or a.extra~=\"\"or a.stale_ms>0\nlocal e=d and\"\\n\"..c..text_number(a.stale_ms)..\" \"..a.details..\"\\n\"or\"\"\nlocal f=\"v1 \"..c..a.fingerprint..\"\\n\"..a.payload..e..a.extra\nlocal g=math.max(a.expiry+a.stale_ms,b or 0)\nreturn f,text_number(math.max(g-clock.now,10000))end\n";

export const results_is_fresh_or_stale_0: string = "local function results_is_fresh_or_stale(a)\nreturn a and a.expiry+a.stale_ms>clock.now end\n";

export const results_parse_0: string = "local function results_parse(a)\nif not a then\nreturn nil end\nlocal b,c,d,e=a:match(\"^v1 (%d+) (%d+) (%x*)\\n()\")\nif not b then\nerror( \"edgelock cannot read this result: another program or a later release wrote it\" )end\nlocal f=a:find(\"\\n\",e,true)or#a+1\nlocal g,h,i,j,k=a:match(\"^\\n(%d+) (%d+) (%d+) (%x*)\\n()\",f)\nreturn{token=tonumber(g or b),expiry=tonumber(h or c),stale_ms=tonumber(i or\"0\"),fingerprint=d,details=j or\"\",payload=a:sub(e,f-1),extra=k and a:sub(k)or\"\",}end\n";

export const results_prolong_0: string = "local function results_prolong(a,b,c,d)\nif d>0 and b.expiry<clock.now+d then\nb.expiry=clock.now+d\n";

export const results_prolong_3: string = "pcall(results_save,a,b,c)end end\n";

export const results_save_0: string = "local function results_save(a,b,c)\n";

export const results_save_1: string = "local d,e=results_format(b,c.awaited_until)\nredis.call(\"SET\",a,d,\"PX\",e)end\n";

export const results_serves_0: string = "local function results_serves(a,b)\nreturn a and(a.expiry>clock.now or(b>0 and a.token>=b))end\n";

export const results_unless_provisional_0: string = "local function results_unless_provisional(a,b)\nlocal c=b.holders[1]\nreturn not(a and c and a.token==c.token)and a or nil end\n";

export const rhythm_of_1: string = "local d,e=pace_read(a)\nlocal f=d or math.max(30,c.round_trip)\nlocal g=e or f*0.25\nlocal h=c.count<=20 and math.min(2,math.sqrt(1+b))or 1\nlocal i=math.max(8,math.min(c.round_trip,f),g/h)\nlocal j={usual=f,leeway=2*g,eagerness=h,step=i,echo=0}\nlocal rhythm__PAIR={least_rivals=8,steady=1/12,first_poll=0.3,echo=1.7,turn=1.2}\nlocal k=g>f*rhythm__PAIR.steady and 2*g<c.round_trip\nif b>=rhythm__PAIR.least_rivals and h>1 and k then\nj.first_poll,j.echo=f+rhythm__PAIR.first_poll*g,rhythm__PAIR.echo*g\nj.turn=f+rhythm__PAIR.turn*g else\nlocal l=math.min(f+1.4*g,f+(-1.5)*g+i)\nj.first_poll=math.max(i/2,l)\nj.turn=math.max(j.first_poll,f+i*0.2)end\nreturn j end\nlocal e,f=rhythm_of(a,c,d),b.turns\nlocal function schedule__hold_in_the_way(a,b)\nlocal c,d,e=nil,nil,nil\nfor f,g in ipairs(a.holders)do\nc=math.max(c or g.since,g.since)\nif g.mode==\"p\"and g.since>b then\nd=math.min(d or g.since,g.since)end\ne=(g.mode==\"p\"and math.min or math.max)(e or g.expiry,g.expiry)end\nreturn d or c,e end\nlocal g,h=schedule__hold_in_the_way(a,clock.now-e.usual-e.leeway)\nlocal i=clock.now-(g or b.first_due or clock.now)\nlocal schedule__BACKOFF_CAP={least_ms=1000,most_ms=5000,polls_a_wait=20}\nlocal j=d.wait/schedule__BACKOFF_CAP.polls_a_wait\nlocal k=math.min(schedule__BACKOFF_CAP.most_ms,math.max(schedule__BACKOFF_CAP.least_ms,j))\nlocal function schedule__until_this_turn_ends(a,b,c,d,e)\nlocal schedule__BACKOFF={next_in_line=0.4,further_back=0.5,jitter=0.1}\nlocal f=c<2 and schedule__BACKOFF.next_in_line/a.eagerness or schedule__BACKOFF.further_back\nlocal g=math.min(e,math.max(a.step,(b-a.usual)*f))\nreturn b<a.first_poll and a.first_poll-b or g*(1-d.jitter*schedule__BACKOFF.jitter)end\nlocal l=schedule__until_this_turn_ends(e,i,f,d,k)\nlocal function schedule__until_all_turns_end(a,b,c,d)\nlocal schedule__FAR_TURNS={trusted=6,discount=0.1,jitter=0.05}\nlocal e,f=c-1,schedule__FAR_TURNS.discount+d.jitter*schedule__FAR_TURNS.jitter\nlocal g=e-math.max(0,e-schedule__FAR_TURNS.trusted)*f\nlocal h=(a.turn-a.first_poll)*math.sqrt(e)/2\nreturn math.max(0,a.first_poll-b)+g*a.turn-h end\nlocal m=schedule__until_all_turns_end(e,i,f,d)\nlocal function schedule__longest_sleep(a,b,c,d)\nlocal schedule__LONGEST_SLEEP={at_first_ms=1000,ever_ms=20000,times_waited=2,ms_a_turn=50}\nlocal e=math.max(schedule__LONGEST_SLEEP.at_first_ms,schedule__LONGEST_SLEEP.times_waited*b.waited)\nlocal f=math.max(c,schedule__LONGEST_SLEEP.ms_a_turn*a)\nlocal g=d and a<2 and d-clock.now+1 or math.huge\nreturn math.min(schedule__LONGEST_SLEEP.ever_ms,e,f,g)end\nlocal n=math.min(schedule__longest_sleep(f,d,k,h),math.max(l,m))\nlocal o={sleep=n,echo=0,turn_in=math.max(n,m)}\nif not(b.places>0 and(b.is_unsettled or(a.left and a.left.is_unsettled)))then\no.echo=f<3 and i<e.first_poll and e.echo or 0\nreturn o end\nlocal function schedule__until_head_of_shrinking_queue(a,b)\nif b.count==1 then\nreturn clock.now-a.first_arrival/1000 end\nreturn a.places*b.waited/math.max(1,b.first_places-a.places)end\nlocal p=schedule__until_head_of_shrinking_queue(b,d)\nif p<0.85*m then\no.sleep=math.min(n,math.max(e.step,p/2))end\no.is_guess=true\nreturn o end\nlocal h=schedule_next_poll(c,g,queue_length(c),turn__POLL)\nlocal i=h.is_guess==a.plan.is_guess and h.sleep>=a.plan.sleep\nif i or(h.is_guess and not a.plan.is_guess)then\na.plan,a.places=h,g.places end end end\nreturn a end\nlocal c=turn__find_obstacles()\nlocal function turn__refusal_for(a)\nlocal b,c=a.plan,a.holder or{label=\"\",since=clock.now}\n";

export const sales_read_0: string = "local function sales_read(a,b,c)\nlocal sales__TOTALS={\"stock\",\"sales\",\"bits\",\"changed\",\"added\"}\nlocal d=redis.call(\"HMGET\",a,b,\"until:\"..b,\"owner:\"..c,\"sold\",\"partial:\"..b,unpack(sales__TOTALS))\nlocal e,f=(d[4]or\"0\"):match(\"^(%D?)(%d+)$\")\nlocal g={key=a,mark=e,sold=tonumber(f),owner=c,owned=d[3]}\ng.is_partial=d[5]\nfor h,i in ipairs(sales__TOTALS)do\ng[i]=tonumber(d[5+h]or(i==\"stock\"and\"-1\"or\"0\"))end\nlocal h,i,j=(d[1]or\"\"):match(\"^(%S+) (%S+) (%x*)$\")\nlocal k=tonumber(d[2]or\"0\")\nlocal l=h and{status=h,units=tonumber(i),owner=j,expiry=k}\nreturn g,(k==0 or k>clock.now)and l or nil,l end\n";

export const sales_record_1: string = "local f,g=d.status,sales_units_sold(d)-sales_units_sold(e)\nlocal h=d.expiry==0 and(f==\"confirmed\"or f==\"refunded\")\na[c]=text_join({f,d.units,d.owner},\" \")\nlocal sales__MARK=\"!\"\na.sold=(h and b.mark or sales__MARK)..text_number(b.sold+g)\na[\"partial:\"..c]=b.is_partial and 1 or nil\na.added=f==\"added\"and b.added+d.units or nil\nif d.owner~=\"\"and g~=0 then\n";

export const sales_record_8: string = "a[\"owner:\"..d.owner]=sales_sold_to(b,d.owner)+g\na.sales=a.sales+(g>0 and d.expiry>0 and not b.owned and 1 or 0)end end\nsales_record(i,b,ARGS_id,e,a.record)end\nlocal j,k,l={},{},0\nif#f+#g>0 or c.is_exact then\nlocal function tally_replace(a,b,c)\nlocal function reservations_members_of(a)\nlocal b={}\nlocal function reservations__add_members(a,b)\nlocal c,d,e,f=b.id,text_number(b.expiry),b.units,b.owner\na[#a+1]=text_join({\"until\",d,c,e,f},\":\")\nif not e then\nreturn end\na[#a+1]=text_join({\"id\",c,d,e,f},\":\")\nfor g=0,reservations_bits_in(e)-1 do\nif math.floor(e/2^g)%2==1 then\na[#a+1]=reservations__bit_prefix(reservations.ALL,g)..d..\":\"..c\nif f~=\"\"then\na[#a+1]=reservations__bit_prefix(f,g)..d..\":\"..c end end end end\nfor c,d in ipairs(a)do\nreservations__add_members(b,d)end\nreturn b end\nlocal d,e=reservations_members_of(b),reservations_members_of(c)\nlocal f=#e-#d\nlocal function tally__units_after(a,b)\nlocal c=0\nfor d,e in ipairs(b)do\nc=c+(e.expiry>a and e.units or 0)end\nreturn c end\nlocal g=a.units-tally__units_after(a.since,b)+tally__units_after(0,c)\nd[#d+1]=a.member\ne[#e+1]=text_join({\"until\",0,a.members+f,g,a.since},\":\")\nlocal function tally__without(a,b)\nlocal c,d={},{}\nfor e,f in ipairs(b)do\nc[f]=true end\nfor e,f in ipairs(a)do\nd[#d+1]=not c[f]and f or nil end\nreturn d end\nreturn tally__without(e,d),tally__without(d,e),f end\nj,k,l=tally_replace(c,f,g)end\nlocal m=i.sales+c.members+l\nif m<=math.max(500000,b.sales+c.members)then\nreturn function()\nlocal function line__save(a,b,c,d,e)\nlocal f={}\nfor g,h in ipairs(c)do\nf[2*g-1],f[2*g]=\"0\",h end\nlocal g=not(a.next.record or a.next.held)\nlocal h=not(a.next.record or g)\nif not g then\nsales_write(a.sales_key,b)end\nlocal function line__send(a,b,c)\nif#c>0 then\nredis.call(a,b,unpack(c))end end\nline__send(\"ZADD\",a.reservations_key,h and f or{})\nline__send(\"ZREM\",a.reservations_key,d)\nline__send(\"HDEL\",a.sales_key,e)\nline__send(\"ZADD\",a.reservations_key,h and{}or f)\nif g then\nsales_write(a.sales_key,b)end\na.sale=a.next.record or a.sale end\nline__save(a,i,j,k,h)end end end\nfor b,c in ipairs(order__lines)do\nlocal d=c.next and line_prepare(c)\nif c.next and not d then\n";

export const sales_sold_to_0: string = "local function sales_sold_to(a,b)\nif b==a.owner then\nreturn tonumber(a.owned or\"0\")end\nreturn tonumber(redis.call(\"HGET\",a.key,\"owner:\"..b)or\"0\")end\n";

export const sales_units_sold_0: string = "local function sales_units_sold(a)\nreturn a and a.status==\"confirmed\"and a.units or 0 end\n";

export const stamp_0_0: string = "local stamp={}\n";

export const stamp_4_0: string = "local stamp__age=clock.micros-ARGS_stamp\nlocal stamp__MOST_SKEW=1000000\nstamp.value=math.max(ARGS_stamp,clock.micros-stamp__MOST_SKEW)\nlocal stamp__MOST_AGE=30*1000000\nstamp.is_recent=stamp__age>=-stamp__MOST_SKEW and stamp__age<=stamp__MOST_AGE\n";

export const stamp__MOST_AGE_TO_INSIST_0: string = "local stamp__MOST_AGE_TO_INSIST=3*1000000\nreturn ARGS_stamp>a or(ARGS_insists and stamp__age<=stamp__MOST_AGE_TO_INSIST)end\n";

export const stamp_follows_0: string = "local function stamp_follows(a)\n";

export const stamp_late_0: string = "local function stamp_late(a)\n";

export const stamp_late_1: string = "return text_reply({\"late\",a,clock.micros}),true end\n";

export const stamp_note_0: string = "local function stamp_note(a,b)\nredis.call(\"SET\",a,text_number(math.max(stamp.value,b)),\"PX\",tostring(replay.RECEIPT_LIFE_MS))end\n";

export const stream_0_0: string = "local stream={key=KEYS[1],BEFORE_FIRST=\"0-0\"}\n";

export const stream_field_0: string = "local function stream_field(a,b)\nlocal c=a[2]\nfor d=1,#c,2 do\nif c[d]==b then\nreturn c[d+1]end end end\n";

export const stream_id_after_0: string = "local function stream_id_after(a)\nlocal b,c=stream_split(a)\nreturn b..\"-\"..text_number(c+1)end\n";

export const stream_last_0: string = "local function stream_last()\nlocal a=redis.call(\"XREVRANGE\",stream.key,\"+\",\"-\",\"COUNT\",\"1\")[1]\n";

export const stream_last_2: string = "return a and a[1]or stream.BEFORE_FIRST,a and stream_field(a,\"retain\")end\n";

export const stream_split_0: string = "local function stream_split(a)\nlocal b,c=a:match(\"^(%d+)%-(%d+)$\")\nreturn b,tonumber(c)end\n";

export const tally_recount_0: string = "local function tally_recount(a,b)\nif not a.is_exact then\na.members=redis.call(\"ZCARD\",a.key)-(a.member and 1 or 0)\n";

export const tally_recount_3: string = "a.units=reservations_live_units(a.key,reservations.ALL,b)\na.since=clock.now\na.is_exact=true end end\nlocal function line__tally_of(a)\nlocal function tally_read(a,b)\nlocal c=\"(until:\"..text_number(clock.now+1)\nlocal d=redis.call(\"ZRANGEBYLEX\",a,\"[until:\",c,\"LIMIT\",\"0\",tostring(1+25))\nlocal e={key=a,due={}}\nfor f,g in ipairs(d)do\nlocal h,i,j,k=g:match(\"^until:(%d+):(%x+):?(%d*):?(%x*)$\")\nif h==\"0\"then\ne.member,e.members,e.units,e.since=g,tonumber(i),tonumber(j),tonumber(k)elseif j==\"\"then\ntable.insert(e.due,{id=i,expiry=tonumber(h)})else\ntable.insert(e.due,{id=i,expiry=tonumber(h),units=tonumber(j),owner=k})end end\nif not e.member then\ntally_recount(e,b)end\nreturn e end\na.tally=a.tally or tally_read(a.reservations_key,a.totals.bits)\nreturn a.tally end\n";

export const text_concat_0: string = "local function text_concat(a,b)\nif#a<=1000 then\nreturn table.concat(a,b)end\nlocal c={}\nfor d=1,#a,1000 do\nc[#c+1]=table.concat(a,b,d,math.min(d+999,#a))end\nreturn text_concat(c,b)end\n";

export const text_join_0: string = "local function text_join(a,b)\nfor c,d in ipairs(a)do\nif type(d)==\"number\"then\n";

export const text_join_3: string = "a[c]=text_number(d)end end\n";

export const text_join_4: string = "return text_concat(a,b)end\n";

export const text_number_0: string = "local function text_number(a)\nreturn string.format(\"%.0f\",a)end\n";

export const text_reply_0: string = "local function text_reply(a)\n";

export const text_reply_1: string = "return text_join(a,\"\\n\")end\n";

export const turn_1_0: string = "local turn__waiter={id=hold.id,mode=ARGS_mode,permits=ARGS_permits,limit=ARGS_limit}\n";

export const turn__POLL_0: string = "local turn__POLL={wait=ARGS_wait_ms,waited=ARGS_waited_ms,round_trip=ARGS_round_trip_ms,jitter=ARGS_jitter,count=ARGS_polls,first_places=ARGS_first_places,}\nlocal function turn__find_obstacles()\nlocal a={locks={},plan={sleep=0,echo=0,turn_in=0},places=0}\nlocal function holders_leave_room(a,b,...)\nlocal c=b(a,...)\nif c or a.crowd.count==0 then\nreturn c end\nholders__parse_crowd(a)\nreturn b(a,...)end\nlocal function turn__has_free_entry(a)\nreturn holders_count(a)+queue_length(a)<2000 end\nlocal function admission__enter(a,b)\na.mode,a.permits=b.mode,a.permits+b.permits end\nlocal function admission__turn_under_way(a)\nlocal b={permits=0}\nfor c,d in ipairs(a.holders)do\nadmission__enter(b,d)end\nb.permits=b.permits+a.crowd.permits\nreturn b end\nlocal function admission__fits(a,b,c)\nif not a.mode then\nreturn true end\nreturn b.mode==a.mode and(b.mode==\"r\"or(b.mode==\"p\"and a.permits+b.permits<=c))end\nlocal function admission_admits(a,b,c)\nlocal function admission__fits_at(a,b,c)\nlocal d,e=admission__turn_under_way(a),admission__limit_for(a,b)\nfor f=0,c-1 do\nif not admission__fits(d,b,e)then\nreturn false end\nlocal g=queue_waiter_at(a,f)\nif g.blocks then\nif not admission__fits(d,g,e)then\nreturn false end\nadmission__enter(d,g)end end\nreturn admission__fits(d,b,e)end\nreturn holders_leave_room(a,admission__fits_at,b,c)end\nlocal function admission_other_kind(a,b)\nlocal c=a.holders[1]\nreturn c and(c.limit==0)~=(b.limit==0)and c.limit end\nfor b,c in ipairs(hold.locks)do\nlocal d=not holders_leave_room(c,turn__has_free_entry)\nlocal e=admission_admits(c,turn__waiter,c.position)\nlocal f=admission_other_kind(c,turn__waiter)\nif f or d then\nreturn{refusal=f and{\"other-limit\",f}or{\"full\"}}elseif not e then\na.locks[#a.locks+1]=c\nif not a.holder then\na.holder,a.position=c.holders[1],b end\nlocal function admission_ahead(a,b,c)\nlocal d,e,f=admission__turn_under_way(a),admission__limit_for(a,b),{turns=0,places=0}\nfor g=0,c-1 do\nif f.turns>0 and f.places>=48 then\nlocal h=f.places+c-g\nf.turns,f.places=f.turns*h/f.places,h\nreturn f end\nlocal h=queue_waiter_at(a,g)\nif h.blocks or h.due+50>clock.now then\nif not admission__fits(d,h,e)then\nd={permits=0}\nf.turns=f.turns+1 end\nadmission__enter(d,h)\nf.places,f.first_due=f.places+1,math.min(f.first_due or h.due,h.due)\nf.first_arrival=f.first_arrival or h.arrival\nf.is_unsettled=f.is_unsettled or h.is_unsettled end end\nlocal g=b.mode==\"p\"and d.permits/e or 0\nf.turns=math.max(1,f.turns+(admission__fits(d,b,e)and g or 1))\nreturn f end\nlocal g=admission_ahead(c,turn__waiter,c.position)\nlocal function schedule_next_poll(a,b,c,d)\nlocal function rhythm_of(a,b,c)\n";

export const turn__find_places_0: string = "local function turn__find_places()\nlocal a=clock.micros\n";

export const turn__find_places_11: string = "for b,c in ipairs(hold.locks)do\nc.position=queue_position_for(c,turn__waiter.arrival,hold.id)end end\nturn__find_places()\nlocal function admission__limit_for(a,b)\nreturn math.min(b.limit,(a.holders[1]or b).limit)end\n";

export const turn__find_places_2: string = "turn__waiter.arrival=ARGS_arrival>0 and ARGS_arrival\n";

export const turn__give_up_0: string = "local function turn__give_up(a)\nfor b,c in ipairs(hold.locks)do\nlocal d,e=queue_leave(c,hold.id)\nif d or c.left then\n";

export const turn__give_up_4: string = "queue_give_way(c,e or c.position)end end\n";

export const turn__give_up_5: string = "if ARGS_owns_id then\n";

export const turn__give_up_6: string = "hold_finish(\"abandoned\")end\nhold_save()\nreturn a end\nif a then\nreturn turn__give_up(a)end\n";

export const turn__grant_0: string = "local function turn__grant()\n";

export const turn__grant_1: string = "hold_grant(turn__waiter,ARGS_ttl_ms,ARGS_label,ARGS_proposed_token)\nhold_save()\nreturn hold_reply_held()end\nif not(hold.is_in_use or hold.outcome or a)then\nreturn turn__grant()elseif hold_own()then\nreturn hold_reply_held()end\n";

export const turn__keep_places_1: string = "local b=turn__due_after(math.max(a.plan.sleep,ARGS_least_sleep_ms))\nlocal function admission_permits_reserved(a,b)\nreturn b.permits+(a.holders[1]or b).limit-admission__limit_for(a,b)end\nlocal function turn__late_from(a)\n";

export const turn__keep_places_2: string = "for c,d in ipairs(hold.locks)do\nlocal e=admission_permits_reserved(d,turn__waiter)\nlocal f={id=hold.id,arrival=turn__waiter.arrival,mode=turn__waiter.mode,permits=e}\nlocal g=math.min(turn__late_from(a.plan),turn__yields_from(d,a.locks))\nqueue_join(d,d.position,f,b,g)end\nhold_save()end\nturn__keep_places(c)\nreturn turn__refusal_for(c)end\n";

export const turn__late_from_1: string = "if ARGS_fair then\nreturn 9999999999999 end\nlocal b=turn__POLL.round_trip>0 and turn__POLL.round_trip or 200\nreturn a.is_guess and 0 or turn__due_after(a.sleep)+b+50 end\nlocal function turn__yields_from(a,b)\nlocal c=9999999999999\nfor d,e in ipairs(b)do\nlocal f=e.holders[1]\nif f and e~=a then\nc=math.min(c,math.max(0,2*f.since-math.floor(turn__waiter.arrival/1000)))end end\nreturn c end\n";

export const turn__refusal_for_2: string = "local d=ARGS_is_last and alarm_falls_to_caller(hold.locks[a.position],c)\nlocal function turn__retry_after(a)\nlocal b=a.plan.turn_in\nfor c,d in ipairs(a.locks)do\nlocal e=d.holders[1]\nif e and e.mode~=\"p\"then\nlocal f=e.expiry-clock.now\nb=math.max(b,e.ids:sub(1,1)==\"!\"and f or math.min(f,clock.now-e.since))end end\nreturn b end\nreturn text_reply({text_reply({\"refused\",b.sleep,b.echo,turn__waiter.arrival,a.places}),text_reply({c.label,a.position or 0,clock.now-c.since,turn__retry_after(a)}),d and 1 or 0,})end\nif c.refusal then\nreturn turn__give_up(text_reply(c.refusal))elseif#c.locks==0 and not b then\nreturn turn__grant()elseif ARGS_is_last then\nreturn turn__give_up(turn__refusal_for(c))end\nlocal function turn__keep_places(a)\nlocal function turn__due_after(a)\nreturn clock.now+math.max(turn__POLL.round_trip,math.min(a,turn__POLL.wait-turn__POLL.waited))end\n";

export const turn_ask_0: string = "local function turn_ask(a)\n";

export const turn_ask_6: string = "local b=hold.outcome==\"abandoned\"and ARGS_is_last\n";

export const turn_ask_7: string = "for c,d in ipairs(hold.locks)do\nif holders_find(d,hold.id)or(hold.outcome and not b)then\n";

export const turn_ask_9: string = "return hold_reply_lost()end end\n";

export const window_1_0: string = "local window__log=KEYS[1]\nlocal window__head={}\n";

export const window__find_ends_1: string = "local a=clock.micros-ARGS_per_ms*1000\nwindow__head=window_grants(0,16-1)\nlocal b=#window__head<16 and(window__head[#window__head]or{after=0,at=0})or window_grant_at(-1)\nfor c,d in ipairs(window__head)do\nif d.at>=a then\nreturn d,b end end\nif#window__head<16 then\nreturn nil,b end\nlocal c=redis.call(\"ZCOUNT\",window__log,\"-inf\",text_number(a-1))\nlocal d=redis.call(\"ZREMRANGEBYRANK\",window__log,\"0\",text_number(math.min(c,1000)-1))\nwindow__head={}\nreturn window_grant_at(c-d),b end\nlocal a,b=window__find_ends()\n";

export const window_grants_0: string = "local function window_grants(a,b)\nlocal c=redis.call(\"ZRANGE\",window__log,text_number(a),text_number(b),\"WITHSCORES\")\nlocal d={}\nfor e=1,#c,2 do\nlocal f,g=c[e]:match(\"^(%d+) (%d+)$\")\nd[#d+1]={rank=a+#d,member=c[e],before=tonumber(f),after=tonumber(g),at=tonumber(c[e+1]),}end\nreturn d end\nlocal function window_grant_at(a)\nreturn window__head[a+1]or window_grants(a,a)[1]end\n";

export const window_member_0: string = "local function window_member(a,b)\nreturn text_join({a%1e15,b%1e15},\" \")end\n";

export const window_ms_until_room_0: string = "local function window_ms_until_room(a,b,c)\nif a>ARGS_limit then\nreturn ARGS_per_ms end\nlocal function window__freeing(a,b)\nif window_permits_in(a,a)>=b then\nreturn a end\nlocal c,d,e=a.rank+1,a.rank+b-1,nil\nwhile c<=d do\nlocal f=math.floor((c+d)/2)\nlocal g=window_grant_at(f)\nif g and window_permits_in(a,g)<b then\nc=f+1 else\ne,d=g or e,f-1 end end\nreturn e end\nreturn math.floor((window__freeing(c,a-b).at-clock.micros)/1000+ARGS_per_ms)+1 end\n";

export const window_permits_in_0: string = "local function window_permits_in(a,b)\nreturn(b.after-a.before)%1e15 end\nlocal function window_read()\nlocal function window__find_ends()\n";

export const window_read_2: string = "return ARGS_limit-(a and window_permits_in(a,b)or 0),a,b end\n";

export const window_retire_0: string = "local function window_retire(a,b)\nif a>=clock.micros and a>tonumber(b or 0)then\nredis.call(\"SET\",KEYS[2],text_number(a),\"PX\",text_number((a-clock.micros)/1000+60000))end end\n";
