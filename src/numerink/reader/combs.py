import os,numpy as np
from msgspec.structs import replace
from numerink.checks.candidates import *
from numerink.forms.areas import corners_round
from numerink.vision.boxes import *
from numerink.vision.crops import crop
from numerink.page import *
from numerink.numbers import *
def read_by_digit(cell, comb, boxes, warp, picture, reader):
    mode=os.environ.get('C','')
    if mode=='off': return cell
    comb=comb.copy()
    if 'i' in mode: comb+= [1,0,-1,0]
    if 'o' in mode: comb+= [-4,-4,4,4]
    frames=from_corners(warp(corners_round(comb)))
    found=reader.recognise([crop(picture,f) for f in frames])
    together=[Candidate('',1)]
    for own in found:
        own=merged((Candidate(t.strip('.,') ,p) for t,p in own),str)
        own=weighed(own,lambda t:1 if len(t)<2 else .02)
        together=merged((Candidate(a+{'-':'x','':'x'}.get(b,b),p*q) for a,p in together for b,q in own),str)[:12]
    c=merged((Candidate(without_fillers(t),p) for t,p in together),str)
    if 'w' in mode:
        whole=candidates_of(cell)
        c=merged((Candidate(t,p/2) for t,p in [*c,*whole]),str)
    if 'p' in mode:
        whole=dict(merged(candidates_of(cell),str))
        c=weighed(c,lambda t:.1+whole.get(t,0))
    return replace(cell,writings=(replace(cell.writings[0],candidates=tuple(c)),),flags=())
