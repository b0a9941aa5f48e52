import json,re
def S(e,l,f,w,p=True): return dict(kind="consistency",is_error=True,plain=p,earlier=e,later=l,fixed=f,why=w)
def D(e,l,w): return dict(kind="consistency",is_error=False,plain=True,earlier=e,later=l,why=w)
C={
"the-eel-pie-inquest":[
S("","considered the the question","considered the question","Doubled word."),
S("","who had difficulty in spelling it.","who had difficulty in spelling it.’","The speech is never closed; narration follows."),
S("behind the churchyard","through the church-yard","through the churchyard","One compound set solid and hyphenated."),
S("three miles of grey mud","gray with fatigue","grey with fatigue","American spelling against grey in a British text."),
S("Miss Ainslie received me","Miss Ainsley’s house","Miss Ainslie’s house","The surname is Ainslie everywhere else."),
S("‘How did you come by this?’","“You have a kind friend,”","‘You have a kind friend,’","Double quotation marks in a story that uses single."),
S("thinking – one does think these things – that","now—the dress, the serge, the labelled keys—and","now – the dress, the serge, the labelled keys – and","Closed em dashes against the earlier spaced en dashes."),
S("The Sergeant licked his pencil","found the sergeant with his boots off","found the Sergeant with his boots off","Pargeter is the Sergeant, capitalised, everywhere else."),
S("the harbour office","a harbor with red sails","a harbour with red sails","American spelling against harbour."),
D("a well-kept plot","being so well kept","Hyphenated before the noun, open in the predicate."),
D("","What little she had had of youth","Correct past perfect."),
D("","very, very faint","Deliberate repetition."),
D("","I telled him and telled him","The ferryman's dialect."),
],
"the-casserole-war":[
S("","the bed and and went","the bed and went","Doubled word."),
S("Kristin had flown in","Kristen said","Kristin said","The daughter is Kristin everywhere else."),
S("had made a spreadsheet","the spread sheet","the spreadsheet","One compound set solid and open."),
S("the entire neighborhood","in a neighbourhood","in a neighborhood","British spelling in an American text."),
S('"I\'m looking for the lady of the house,"',"“Every Thursday,”",'"Every Thursday,"',"Curly quotation marks in a story that uses straight."),
S("His name was Mr. Wojcik","years, Mr Wojcik","years, Mr. Wojcik","Mr. takes a period elsewhere."),
S("I emailed everybody","in an e-mail","in an email","Hyphenated here, solid earlier."),
S("thirty-one casseroles","still 24 casseroles","still twenty-four casseroles","Figures where such numbers are otherwise spelled out."),
S("said Barb Lindqvist","Barb Lindquist's","Barb Lindqvist's","The surname is spelled two ways."),
D("thank-you notes","I want to thank you for","Hyphenated modifier against verb and object."),
D("","She cried and cried and cried","Deliberate repetition."),
D("","I don't know to cook for one. Is all for six","The speaker's immigrant English."),
D("her daughter had made","call and tell Dad about it","Dad is capitalized because it serves as a name, unlike a common kinship noun."),
],
"slow-freight":[
S("","other things were more urgent.","other things were more urgent.”","The speech is never closed; narration follows."),
S("I realize that’s arbitrary","supply of fertiliser","supply of fertilizer","British -iser in an American text with realize and apologizes."),
S("We call the ship’s mind the Steward","the steward says. “Every spring","the Steward says. “Every spring","The name is capitalized everywhere else."),
S("the aft airlock","to the air lock","to the airlock","One compound set solid and open."),
S("everywhere—on the floor","life -- without asking, in the middle of the night -- on","life—without asking, in the middle of the night—on","Spaced double hyphens against closed em dashes."),
S("","size of a a grain","size of a grain","Doubled word."),
S("level for a meter","nine hundred metres","nine hundred meters","British spelling against meter."),
S("Dr. Vasquez wrote the book","Dr. Vazquez’s tank","Dr. Vasquez’s tank","The surname is spelled two ways."),
S("until landfall","afraid of land-fall","afraid of landfall","One compound set solid and hyphenated."),
D("I run every day","The everyday business","Adverbial phrase and adjective, each correct."),
D("","tick, tick, tick","Deliberate repetition."),
D("Pump Room Six","I sleep in the pump room","Capitals for the numbered name, lower case for the common noun."),
],
"the-toll-at-harrow-bridge":[
S("sat in the gatehouse","down to the gate-house","down to the gatehouse","One compound set solid and hyphenated."),
S("'Is there a law to it?'",'"Any word at all?"',"'Any word at all?'","Double quotation marks in a story that uses single."),
S("set a toll-keeper there","The tollkeeper thought","The toll-keeper thought","Hyphenated twice earlier, solid here."),
S("","takes to to walk","takes to walk","Doubled word."),
S("belonged to the Margrave","the margrave was to speak","the Margrave was to speak","The title is capitalised everywhere else."),
S("the colour of a wet slate","the color of a kingfisher","the colour of a kingfisher","American spelling in a British text."),
S("a girl called Maerwen","came Mearwen","came Maerwen","Letters transposed in the heroine's name."),
S("","What harm did I ever do you?","What harm did I ever do you?'","The speech is never closed; another speaker follows."),
S("grown men in Harrowdale","over Harrow Dale","over Harrowdale","The place name is one word elsewhere."),
D("before the Queen","no queen ever enjoyed","The particular monarch takes a capital; the generic noun does not."),
D("","round and round and round","Deliberate repetition."),
D("'Flumber,'","the most flumbering snerrit","Invented words, part of the plot."),
D("she had made it on purpose","the made-up ones","A compound adjective correctly hyphenated before its noun."),
],
"night-shift-at-the-regal":[
S("But the Canon did not consider","The canon, who had a seat","The Canon, who had a seat","The title is capitalised everywhere else."),
S("three programmes a week","the program she only used","the programme she only used","American spelling against programmes."),
S("my mother told Mr Devaney","Mr Devany called","Mr Devaney called","The surname is Devaney everywhere else."),
S("three programmes a week","and 4 more","and four more","A figure where small numbers are otherwise spelt out."),
S("","at the the label","at the label","Doubled word."),
S("","somebody doing it properly.","somebody doing it properly.”","The resumed speech is never closed; narration follows."),
S("a changeover was coming","do a change-over","do a changeover","One noun set solid and hyphenated."),
S("through a porthole","through the port-hole","through the porthole","One compound set solid and hyphenated."),
S("“Do you smoke?”","‘Watch your corner,’","“Watch your corner,”","Single quotation marks in a story that uses double."),
D("","nobody had had the nerve","Correct past perfect."),
D("","with a scissors","Irish English idiom."),
D("","Kiss after kiss after kiss","Deliberate repetition."),
D("the new shopping precinct","at the New Year","Capitals for the name of the holiday."),
]}
# take out surplus slips so that each story has nine
for n,a,b in [("the-eel-pie-inquest","note-book","notebook"),("the-toll-at-harrow-bridge","top of of the","top of the"),("the-toll-at-harrow-bridge","is the two the Margrave","is the few the Margrave")]:
    t=open(n+".md").read().replace(a,b); open(n+".md","w").write(t)
for n,cs in C.items():
    json.dump({"cases":cs},open(n+".json","w"),ensure_ascii=False,indent=1)
    t=open(n+".md").read(); cs=json.load(open(n+".json"))["cases"]; sp=[]; m=t
    for c in cs:
        assert t.count(c["later"])==1,(n,c)
        i=t.index(c["later"]); sp.append((i,i+len(c["later"])))
        assert c["earlier"] in t and t.index(c["earlier"])<i,(n,c)
        assert ("fixed" in c)==c["is_error"]
        if c["is_error"]: m=m.replace(c["later"],c["fixed"])
    sp.sort(); assert all(a[1]<=b[0] for a,b in zip(sp,sp[1:]))
    e=sum(c["is_error"] for c in cs)
    print(n,len(t.split()),"words",t.count("# Chapter"),"ch",e,"slips",len(cs)-e,"decoys")
    print(" doubles",re.findall(r"\b(\w+) \1\b",m))
    print(" hyphen twins",[h for h in set(re.findall(r"\w+-\w+",m.lower())) if h.replace("-","") in m.lower() or h.replace("-"," ") in m.lower()])
    print(" unbalanced",[p[:40] for p in m.split("\n") if p.count("“")!=p.count("”") or p.count('"')%2])
