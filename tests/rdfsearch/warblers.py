"""Four birds with nine rows each: a song and a colour, by three habitats, by three foods."""

WARBLERS = """
:reed a :Bird ; rdfs:label "Reed warbler" ; :song "churring" ; :colour "brown" ;
    :habitat :marsh, :river, :lake ; :eats :flies, :snails, :spiders .
:sedge a :Bird ; rdfs:label "Sedge warbler" ; :song "grating" ; :colour "brown" ;
    :habitat :marsh, :river, :hedge ; :eats :flies, :aphids, :berries .
:willow a :Bird ; rdfs:label "Willow warbler" ; :song "falling" ; :colour "olive" ;
    :habitat :wood, :heath, :hedge ; :eats :aphids, :spiders, :moths .
:garden a :Bird ; rdfs:label "Garden warbler" ; :song "babbling" ; :colour "olive" ;
    :habitat :wood, :park, :lake ; :eats :berries, :moths, :snails .
"""
